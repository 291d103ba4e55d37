"""Interrupt `save` at each sector write to a FAT volume in RAM, then restart and load.

Usage: micropython fat_power_loss.py OTHER_FILE_COUNT

The other files move the model's directory entries across a sector boundary.
"""

import os
import sys

import vfs

import linreg

SECTOR_BYTES = 512
SECTOR_COUNT = 64
PATH = "/fat/calibration.json"
X = [[i, i * i % 7, i % 3, i % 5] for i in range(12)]
MODELS = [
    linreg.LinearRegression().fit(X, [slope * row[0] for row in X])
    for slope in (1, 2, 3)
]


class BlockDevice:
    """Sectors in RAM. `snapshots` has what a power loss after each write leaves."""

    def __init__(self, data):
        self.data = bytearray(data)
        self.snapshots = []

    def readblocks(self, sector, buffer):
        start = sector * SECTOR_BYTES
        buffer[:] = self.data[start : start + len(buffer)]

    def writeblocks(self, sector, buffer):
        start = sector * SECTOR_BYTES
        self.data[start : start + len(buffer)] = buffer
        self.snapshots.append(bytes(self.data))

    def ioctl(self, operation, _argument):
        return {4: SECTOR_COUNT, 5: SECTOR_BYTES}.get(operation, 0)


def call_mounted(device, function, *arguments):
    """Call `function` with a new mount of `device`, as after a restart."""
    vfs.mount(vfs.VfsFat(device), "/fat")
    try:
        return function(*arguments)
    finally:
        vfs.umount("/fat")


def load_slope(data):
    """Return the slope of the saved model, or None if there is no file."""
    try:
        return round(call_mounted(BlockDevice(data), linreg.load, PATH).coef_[0])
    except OSError:
        return None


def list_interrupted_saves(data, slope):
    """Check and return the volume after each write; the last one is complete."""
    previous_slope = load_slope(data)
    device = BlockDevice(data)
    call_mounted(device, linreg.save, MODELS[slope - 1], PATH)
    slopes = list(map(load_slope, device.snapshots))
    assert set(slopes) <= {previous_slope, slope} and slopes[-1] == slope, slopes
    names = call_mounted(device, os.listdir, "/fat")
    assert [name for name in names if "json" in name] == ["calibration.json"], names
    return device.snapshots


def create_other_files():
    for index in range(int(sys.argv[1])):
        open(f"/fat/{index}", "w").close()


device = BlockDevice(bytes(SECTOR_BYTES * SECTOR_COUNT))
vfs.VfsFat.mkfs(device)
call_mounted(device, create_other_files)
first_saved = list_interrupted_saves(device.data, 1)[-1]
case_count = 0
for interrupted in list_interrupted_saves(first_saved, 2):
    case_count += len(list_interrupted_saves(interrupted, 3))
print(case_count)
