"""Predict rent by gradient descent, with the settings of the NumPy tutorial.

The normal equations give an independent check of the result.
"""

import linreg

room_counts = [3, 1, 2, 3, 1, 2, 2, 2, 3, 2]
areas = [62, 35, 38, 100, 37, 80, 82, 80, 107, 80]
X = list(zip(room_counts, areas))
y = [798, 454, 615, 1474, 491, 921, 983, 1044, 1290, 1413]

descent = linreg.GradientDescentRegressor(learning_rate=0.05, max_iter=5000, tol=None)
descent.fit(X, y)
for name, coefficient in zip(["rooms", "area"], descent.scaled_coef_):
    print(f"coefficient of standardized {name}: {coefficient:.8f}")
print(f"bias: {descent.scaled_intercept_:.1f}")
print("MSE:", linreg.mean_squared_error(y, descent.predict(X)))

closed_form = linreg.LinearRegression().fit(X, y)
print("predicted rent for 2 rooms and an area of 80")
print("  by gradient descent:", descent.predict([[2, 80]])[0])
print("  by the normal equations:", closed_form.predict([[2, 80]])[0])
