"""The spike-and-slab posterior of one regression, from its Gram matrix.

Coefficients and noise variance are integrated out, so a set S of regulators has the weight
    Π odds · |I + G_SS / ridge|^(−½) · RSS(S)^(−rows/2).
The set lives in slots. A Gibbs step empties one slot and refills it from all candidates at once,
so correlated regulators swap freely.
"""

from typing import NamedTuple

import numpy as np

from genespan.compiled import add_multiple, compiled

EMPTY = -1
IMPOSSIBLE = -1e4
LOOK_AHEAD = -4.0


class Regression(NamedTuple):
    """G = gram − downdateᵀ·downdate, Dᵀy and yᵀy, after projecting out the target's own columns."""

    gram: np.ndarray
    downdate: np.ndarray
    products: np.ndarray
    squares: float
    rows: float
    log_odds: np.ndarray
    ridge: float
    slots: int


class Selection(NamedTuple):
    """The best set on a greedy path, with its `gain` in log weight over the empty set.

    `log_odds` and `coefficients` are each regulator's, given that set. `peak_log_odds` is the
    highest that it had anywhere on the path.
    """

    gain: float
    members: np.ndarray
    log_odds: np.ndarray
    coefficients: np.ndarray
    peak_log_odds: np.ndarray


class Marginals(NamedTuple):
    """Each regulator's posterior log odds, and its mean coefficient where it is in the set."""

    log_odds: np.ndarray
    coefficients: np.ndarray


class _State(NamedTuple):
    """Given the members: what is left of each candidate's length, of its product with y, of y."""

    candidates: np.ndarray
    members: np.ndarray
    member_rows: np.ndarray
    inverse: np.ndarray
    length: np.ndarray
    product: np.ndarray
    squares: np.ndarray
    taken: np.ndarray


@compiled
def _empty_state(problem: Regression, candidates: np.ndarray) -> _State:
    count, slots = len(candidates), problem.slots
    length, product = np.empty(count), np.empty(count)
    for m in range(count):
        j = candidates[m]
        left = float(problem.gram[j, j])
        for q in range(len(problem.downdate)):
            left -= problem.downdate[q, j] ** 2
        length[m], product[m] = max(left, 0.0) + problem.ridge, problem.products[j]
    return _State(
        candidates,
        np.full(slots, EMPTY),
        np.empty((slots, count)),
        np.zeros((slots, slots)),
        length,
        product,
        np.full(1, problem.squares),
        np.zeros(count, np.bool_),
    )


@compiled
def _update(state: _State, mix: np.ndarray, along: float, sign: float) -> None:
    """Project a unit mix of the members out (sign 1) or back in (sign −1)."""
    direction = np.zeros(len(state.length))
    for slot in range(len(mix)):
        if state.members[slot] != EMPTY:
            add_multiple(direction, mix[slot], state.member_rows[slot])
            add_multiple(state.inverse[slot], sign * mix[slot], mix)
    for m in range(len(direction)):
        state.length[m] -= sign * direction[m] ** 2
    add_multiple(state.product, -sign * along, direction)
    state.squares[0] -= sign * along**2


@compiled
def _add(problem: Regression, state: _State, slot: int, member: int) -> None:
    j, row = state.candidates[member], state.member_rows[slot]
    for m in range(len(row)):
        row[m] = problem.gram[j, state.candidates[m]]
    for q in range(len(problem.downdate)):
        for m in range(len(row)):
            row[m] -= problem.downdate[q, j] * problem.downdate[q, state.candidates[m]]
    scale = 1 / np.sqrt(state.length[member])
    mix = np.zeros(problem.slots)
    for other in range(problem.slots):
        if state.members[other] != EMPTY:
            add_multiple(mix, -scale * row[state.members[other]], state.inverse[other])
    mix[slot], state.members[slot], state.taken[member] = scale, member, True
    _update(state, mix, state.product[member] * scale, 1.0)


@compiled
def _coefficient(problem: Regression, state: _State, slot: int) -> float:
    total = 0.0
    for other in range(problem.slots):
        if state.members[other] != EMPTY:
            j = state.candidates[state.members[other]]
            total += state.inverse[slot, other] * problem.products[j]
    return total


@compiled
def _remove(problem: Regression, state: _State, slot: int) -> None:
    member, length = state.members[slot], 1 / state.inverse[slot, slot]
    product = _coefficient(problem, state, slot) * length
    mix = np.zeros(problem.slots)
    add_multiple(mix, np.sqrt(length), state.inverse[slot])
    _update(state, mix, product / np.sqrt(length), -1.0)
    state.length[member], state.product[member] = length, product
    state.members[slot], state.taken[member] = EMPTY, False
    for other in range(problem.slots):
        state.inverse[slot, other] = state.inverse[other, slot] = 0.0


@compiled
def _log_odds(problem: Regression, j: int, length: float, product: float, squares: float) -> float:
    """Posterior log odds of adding a regulator to a set that leaves `squares`."""
    length = max(length, problem.ridge)
    left = max(1 - product**2 / (length * squares), 1e-6)
    return problem.log_odds[j] - (np.log(length / problem.ridge) + problem.rows * np.log(left)) / 2


@compiled
def _score_outsiders(problem: Regression, state: _State, log_odds: np.ndarray) -> int:
    """Fill in each non-member's log odds, and return the best one."""
    best = 0
    for m in range(len(log_odds)):
        log_odds[m] = IMPOSSIBLE
        if not state.taken[m]:
            log_odds[m] = _log_odds(
                problem, state.candidates[m], state.length[m], state.product[m], state.squares[0]
            )
        if log_odds[m] > log_odds[best]:
            best = m
    return best


@compiled
def forward_selection(problem: Regression) -> Selection:
    """Add regulators greedily, until the set's log weight falls well below the best so far."""
    count = len(problem.products)
    state = _empty_state(problem, np.arange(count))
    log_odds, peak_log_odds = np.empty(count), np.full(count, IMPOSSIBLE)
    final, coefficients = np.empty(count), np.empty(count)
    gain, best_gain, best_size = 0.0, -1.0, 0
    for size in range(problem.slots + 1):
        best = _score_outsiders(problem, state, log_odds)
        for m in range(count):
            peak_log_odds[m] = max(peak_log_odds[m], log_odds[m])
        if gain > best_gain:
            best_gain, best_size = gain, size
            for m in range(count):
                final[m], coefficients[m] = log_odds[m], state.product[m] / state.length[m]
        gain += log_odds[best]
        if size == problem.slots or gain < best_gain + LOOK_AHEAD:
            break
        _add(problem, state, size, best)
    return Selection(best_gain, state.members[:best_size], final, coefficients, peak_log_odds)


@compiled
def gibbs_sample(
    problem: Regression, candidates: np.ndarray, start: int, sweeps: int, rng: np.random.Generator
) -> Marginals:
    """The marginal posterior of each candidate, after a burn-in of a tenth of the sweeps.

    The chain starts from the first `start` candidates. It averages conditional probabilities,
    not visits, so that rare and near-certain edges are ranked too.
    """
    count = len(candidates)
    state = _empty_state(problem, candidates)
    for slot in range(start):
        _add(problem, state, slot, slot)
    log_odds, odds = np.empty(count), np.empty(count)
    present, absent, weighted = np.zeros(count), np.zeros(count), np.zeros(count)
    size, stale, total, ceiling = start, True, 0.0, 0.0

    for sweep in range(-sweeps // 10, sweeps):
        for slot in range(problem.slots + 1):
            if slot < problem.slots and state.members[slot] != EMPTY:
                _remove(problem, state, slot)
                size, stale = size - 1, True
            if stale:
                ceiling = max(log_odds[_score_outsiders(problem, state, log_odds)], 0.0)
                total, stale = 0.0, False
                for m in range(count):
                    odds[m] = np.exp(log_odds[m] - ceiling)
                    total += odds[m]
            if slot < problem.slots:
                # Any of the free slots could hold a new member, hence their number here.
                draw = rng.random() * (total + (problem.slots - size) * np.exp(-ceiling))
                if draw < total:
                    member = 0
                    while draw >= odds[member] and member < count - 1:
                        draw -= odds[member]
                        member += 1
                    if not state.taken[member]:
                        _add(problem, state, slot, member)
                        size, stale = size + 1, True
        if sweep < 0:
            continue
        unit = np.exp(-min(ceiling, 600.0))
        for m in range(count):
            if not state.taken[m]:
                chance = odds[m] / (odds[m] + unit)
                present[m] += chance
                absent[m] += unit / (odds[m] + unit)
                weighted[m] += chance * state.product[m] / state.length[m]
        for slot in range(problem.slots):
            m = state.members[slot]
            if m != EMPTY:
                length, value = 1 / state.inverse[slot, slot], _coefficient(problem, state, slot)
                squares = state.squares[0] + value**2 * length
                own = _log_odds(problem, candidates[m], length, value * length, squares)
                against = np.exp(-min(max(own, -600.0), 600.0))
                present[m] += 1 / (1 + against)
                absent[m] += against / (1 + against)
                weighted[m] += value / (1 + against)
    for m in range(count):
        weighted[m] /= present[m] + 1e-300
        log_odds[m] = np.log(present[m] + 1e-300) - np.log(absent[m] + 1e-300)
    return Marginals(log_odds, weighted)
