"""The inputs that several modules of checks use."""

from purematrix import Matrix, kernels

APARTMENT_FEATURES = [
    [50, 3, 5, 10],
    [80, 12, 2, 3],
    [45, 5, 7, 20],
    [60, 8, 4, 15],
    [30, 1, 10, 40],
]
APARTMENT_PRICES = [60_000, 120_000, 55_000, 80_000, 30_000]

ROOM_COUNTS = [3, 1, 2, 3, 1, 2, 2, 2, 3, 2]
AREAS = [62, 35, 38, 100, 37, 80, 82, 80, 107, 80]
RENT_FEATURES = [list(row) for row in zip(ROOM_COUNTS, AREAS)]
RENTS = [798, 454, 615, 1474, 491, 921, 983, 1044, 1290, 1413]

LABELS = ["no", "no", "yes", "no", "yes", "no", "yes", "yes"]


def make_pseudorandom(row_count, column_count, seed):
    """Return a Matrix with entries of magnitude up to about 1, on any runtime."""

    def compute_entry(i, j):
        residue = (i + 3) * (j + seed) ** 3 * (i + j + 7) % 1009
        return (residue - 504) / 500

    return Matrix(
        [[compute_entry(i, j) for j in range(column_count)] for i in range(row_count)]
    )


def generate_conditioning_cases():
    """Yield (seed, size, perturbation), down to a perturbation of about sqrt(eps)."""
    for seed in range(1, 25):
        yield seed, 2 + seed % 5, 0.5 ** (seed * kernels.MANTISSA // 45)
