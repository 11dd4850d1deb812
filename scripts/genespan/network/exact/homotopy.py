"""The exact path of the weighted LASSO, ½‖y − D·β‖² + λ·Σ w|β|, from β = 0 down to λ = 0.

The design enters through its Gram matrix G = DᵀD − UᵀU, where the few rows of U project out one
target's unpenalised columns. Where `gram` is empty, G is applied through `columns` = Dᵀ.
"""

import numpy as np

from genespan.compiled import add_multiple, compiled

ROUNDING = 1e-12
DEPENDENT = 1e-12
PATIENCE = 15


@compiled
def _dot(first: np.ndarray, second: np.ndarray, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += first[i] * second[i]
    return total


@compiled
def _gram_entry(columns: np.ndarray, downdate: np.ndarray, i: int, j: int) -> float:
    entry = _dot(columns[i], columns[j], columns.shape[1])
    for row in downdate:
        entry -= row[i] * row[j]
    return entry


@compiled
def _gram_times(
    columns: np.ndarray,
    gram: np.ndarray,
    downdate: np.ndarray,
    active: np.ndarray,
    values: np.ndarray,
    product: np.ndarray,
) -> None:
    """product = G[:, active] · values."""
    if len(gram):
        product[:] = 0.0
        for k in range(len(active)):
            add_multiple(product, values[k], gram[active[k]])
    else:
        fitted = np.zeros(columns.shape[1])
        for k in range(len(active)):
            add_multiple(fitted, values[k], columns[active[k]])
        for j in range(len(product)):
            product[j] = _dot(columns[j], fitted, len(fitted))
    for q in range(len(downdate)):
        along = 0.0
        for k in range(len(active)):
            along += downdate[q, active[k]] * values[k]
        add_multiple(product, -along, downdate[q])


@compiled
def _solve_lower(factor: np.ndarray, values: np.ndarray, size: int) -> None:
    for i in range(size):
        values[i] = (values[i] - _dot(factor[i], values, i)) / factor[i, i]


@compiled
def _solve_upper(factor: np.ndarray, values: np.ndarray, size: int) -> None:
    for i in range(size - 1, -1, -1):
        values[i] /= factor[i, i]
        add_multiple(values, -values[i], factor[i][:i])


@compiled
def _delete_row(factor: np.ndarray, position: int, size: int) -> None:
    """Take one variable out of a Cholesky factor, by Givens rotations."""
    for i in range(position, size - 1):
        for j in range(i + 2):
            factor[i, j] = factor[i + 1, j]
    for i in range(position, size - 1):
        length = np.hypot(factor[i, i], factor[i, i + 1])
        cosine, sine = factor[i, i] / length, factor[i, i + 1] / length
        for row in range(i, size - 1):
            left, right = factor[row, i], factor[row, i + 1]
            factor[row, i] = cosine * left + sine * right
            factor[row, i + 1] = cosine * right - sine * left


@compiled
def _entry_steps(
    correlation: np.ndarray,
    slope: np.ndarray,
    weights: np.ndarray,
    may_enter: np.ndarray,
    penalty: float,
    steps: np.ndarray,
) -> None:
    """How far λ can fall before each correlation meets its bound."""
    for j in range(len(steps)):
        # The side that it would reach at λ = 0 is the side that it meets first.
        side = 1.0 if correlation[j] > penalty * slope[j] else -1.0
        closing = weights[j] - side * slope[j]
        step = (penalty * weights[j] - side * correlation[j]) / closing
        steps[j] = step if (closing > 1e-9 * weights[j]) & may_enter[j] else np.inf


@compiled
def _first_event(steps: np.ndarray, tie: float) -> int:
    """The least step. Ties go to the least index, which rules out cycling."""
    event, least = 0, np.inf
    for j in range(len(steps)):
        if steps[j] < least:
            event, least = j, steps[j]
            if least <= tie:
                break
    return event


@compiled
def follow_path(
    columns: np.ndarray,
    gram: np.ndarray,
    downdate: np.ndarray,
    initial: np.ndarray,
    total_squares: float,
    weights: np.ndarray,
    stop_squares: float,
    edge_cost: float,
    largest: int,
) -> tuple[np.ndarray, float]:
    """Coefficients, and how far they are from optimal, relative to the first λ.

    `initial` is Dᵀy and `total_squares` is yᵀy. The path ends at λ = 0; or where the residual
    sum of squares falls to a positive `stop_squares`; or, with a positive `edge_cost`, it returns
    the point whose refitted support has the least log(RSS) + edge_cost·size.
    """
    count = len(initial)
    may_enter = np.empty(count, np.bool_)
    penalty = 0.0
    for j in range(count):
        may_enter[j] = weights[j] < np.inf
        penalty = max(penalty, abs(initial[j]) / weights[j])
    coefficients, best = np.zeros(count), np.zeros(count)
    if penalty == 0 or total_squares <= stop_squares:
        return coefficients, 0.0

    start, squares, correlation = penalty, total_squares, initial.copy()
    slope, steps, sign = np.zeros(count), np.empty(count), np.zeros(count)
    active, direction = np.empty(largest + 1, np.int64), np.empty(largest + 1)
    factor = np.empty((largest + 1, largest + 1))
    size, best_size, best_penalty, best_cost = 0, 0, penalty, np.log(total_squares)

    for _ in range(50 * largest + 100):
        for k in range(size):
            direction[k] = sign[active[k]] * weights[active[k]]
        _solve_lower(factor, direction, size)
        curvature = _dot(direction, direction, size)
        _solve_upper(factor, direction, size)
        _gram_times(columns, gram, downdate, active[:size], direction, slope)

        _entry_steps(correlation, slope, weights, may_enter, penalty, steps)
        for k in range(size):
            j = active[k]
            if sign[j] * direction[k] * weights[j] < -ROUNDING * curvature:
                steps[j] = -coefficients[j] / direction[k]
        event = _first_event(steps, ROUNDING * penalty)
        step = max(steps[event], 0.0)
        finished = penalty - step <= 10 * ROUNDING * start
        if finished:
            step = penalty
        # Along a segment, RSS = constant + curvature·λ².
        reached = squares - curvature * (penalty**2 - (penalty - step) ** 2)
        if stop_squares > 0 and reached <= stop_squares:
            step = penalty - np.sqrt(penalty**2 - (squares - stop_squares) / curvature)
            finished = True
        for k in range(size):
            coefficients[active[k]] += step * direction[k]
        add_multiple(correlation, -step, slope)
        squares, penalty = reached, penalty - step

        if edge_cost > 0:
            refitted = max(squares - curvature * penalty**2, ROUNDING * total_squares)
            cost = np.log(refitted) + edge_cost * size
            if cost < best_cost:
                best, best_size, best_penalty, best_cost = coefficients.copy(), size, penalty, cost
            finished = finished or size >= min(largest, 2 * best_size + PATIENCE)
        if finished:
            break

        if sign[event] != 0:
            position = 0
            while active[position] != event:
                position += 1
            _delete_row(factor, position, size)
            size -= 1
            for k in range(position, size):
                active[k] = active[k + 1]
            coefficients[event] = sign[event] = 0.0
            # Columns that depended on the active ones may be free of them now.
            for j in range(count):
                may_enter[j] = (sign[j] == 0) & (weights[j] < np.inf)
        else:
            row = factor[size]
            for k in range(size):
                row[k] = _gram_entry(columns, downdate, event, active[k])
            _solve_lower(factor, row, size)
            pivot = _gram_entry(columns, downdate, event, event) - _dot(row, row, size)
            length = _dot(columns[event], columns[event], columns.shape[1])
            may_enter[event] = False
            if size < largest and pivot > DEPENDENT * length:
                row[size] = np.sqrt(pivot)
                active[size], sign[event] = event, np.sign(correlation[event])
                size += 1

    if edge_cost > 0:
        coefficients, penalty = best, best_penalty
    violation = 0.0
    if penalty == 0:
        # With no residual left, optimality rests on the last slope: a dual certificate.
        for j in range(count):
            violation = max(violation, abs(slope[j]) / weights[j] - 1)
    size = 0
    for j in range(count):
        if coefficients[j] != 0:
            active[size], direction[size] = j, coefficients[j]
            size += 1
    _gram_times(columns, gram, downdate, active[:size], direction, slope)
    for j in range(count):
        left = (initial[j] - slope[j]) / weights[j]
        excess = abs(left) - penalty
        if coefficients[j] != 0:
            excess = abs(left - penalty * np.sign(coefficients[j]))
        violation = max(violation, excess / start)
    return coefficients, violation
