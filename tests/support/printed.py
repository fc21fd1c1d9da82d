"""The methods written the plain way, formula by formula: oracles for tests, and baselines for benchmarks."""

import numpy as np
from numpy.linalg import norm


def emp_svd(ads, adp, asp, rng, jobs):
    """Dense products, a full SVD, and `predict_proba` on a row for each pair."""
    from sklearn.ensemble import RandomForestClassifier

    matrices = [ads, adp @ asp.T, adp @ adp.T @ ads, ads @ ads.T @ ads, ads @ asp @ asp.T]
    rank = int(0.03 * min(ads.shape))
    positives = np.flatnonzero(ads)
    negatives = rng.choice(np.flatnonzero((ads == 0) & (matrices[1] == 0)), len(positives), replace=False)
    chosen = np.r_[positives, negatives]
    drugs, diseases = np.indices(ads.shape).reshape(2, -1)
    scores = 0
    for matrix in matrices:
        u, _, vt = np.linalg.svd(matrix)
        rows = np.hstack([u[drugs, :rank], vt.T[diseases, :rank]])
        forest = RandomForestClassifier(256, n_jobs=jobs, random_state=0).fit(rows[chosen], ads.flat[chosen])
        scores += forest.predict_proba(rows)[:, 1] / 5
    return scores.reshape(ads.shape)


def neighbours(square, count):
    graph = np.zeros_like(square)
    for i, row in enumerate(square.round(12)):
        nearest = [j for j in np.argsort(-row, kind="stable")[: count + 1] if j != i and row[j] > 0]
        graph[i, nearest[:count]] = 1
    return np.maximum(graph, graph.T)


def disdrugpred(a, rs, ds, rng, iterations, alphas=(10, 10, 0.1, 10, 10, 10), rank=50):
    """`a` is diseases by drugs. Returns P, and the objective after each iteration."""
    a1, a2, a3, a4, a5, a6 = alphas
    p = rng.random(a.shape)
    ws, hs = [rng.random((len(d), rank)) for d in ds], [rng.random((len(r), rank)) for r in rs]
    ms = [neighbours(r, 5) for r in rs]
    us = [np.diag(m.sum(axis=1)) for m in ms]
    both = [(s, t) for s in range(len(ds)) for t in range(len(rs))]
    objective = []
    for _ in range(iterations):
        up = 2 * a + 2 * a1 * sum(ds[s] @ ws[s] @ (rs[t] @ hs[t]).T for s, t in both)
        up += (
            4 * a2 * sum(d @ p for d in ds)
            + 4 * a3 * sum(p @ r for r in rs)
            + 2 * a4 * sum(p @ m for m in ms)
        )
        down = 2 * a * p + 2 * a1 * len(both) * p + 4 * (len(ds) * a2 + len(rs) * a3) * p @ p.T @ p
        down += 2 * a4 * sum(p @ u for u in us) + 2 * a5 * np.ones((len(p), len(p))) @ p
        p = p * up / (down + 1e-300)
        for s, (d, w) in enumerate(zip(ds, ws, strict=True)):
            up = a1 * sum(d.T @ p @ (r @ h) for r, h in zip(rs, hs, strict=True))
            down = a1 * sum(d.T @ (d @ w) @ (r @ h).T @ (r @ h) for r, h in zip(rs, hs, strict=True))
            ws[s] = w * up / (down + a6 * w + 1e-300)
        for t, (r, h) in enumerate(zip(rs, hs, strict=True)):
            up = a1 * sum(r.T @ p.T @ (d @ w) for d, w in zip(ds, ws, strict=True))
            down = a1 * sum(r.T @ (r @ h) @ (d @ w).T @ (d @ w) for d, w in zip(ds, ws, strict=True))
            hs[t] = h * up / (down + a6 * h + 1e-300)
        objective.append(
            norm(a * (p - a)) ** 2
            + a1 * sum(norm(p - ds[s] @ ws[s] @ (rs[t] @ hs[t]).T) ** 2 for s, t in both)
            + a2 * sum(norm(d - p @ p.T) ** 2 for d in ds)
            + a3 * sum(norm(r - p.T @ p) ** 2 for r in rs)
            + a4 * sum(np.trace(p @ (u - m) @ p.T) for u, m in zip(us, ms, strict=True))
            + a5 * (p.sum(axis=0) ** 2).sum()
            + a6 * sum(norm(x) ** 2 for x in ws + hs)
        )
    return p, objective


def bnnr(y, sr, sd, alpha=1, beta=10, iterations=300):
    t = np.block([[sr, y], [y.T, sd]])
    x, z, change = t, t, 1
    for _ in range(iterations):
        q = x + (z + alpha * t) / beta
        w = np.clip(q - alpha / (alpha + beta) * (t != 0) * q, 0, 1)
        u, s, vt = np.linalg.svd(w - z / beta)
        previous, x = x, u * np.maximum(s - 1 / beta, 0) @ vt
        z = z + beta * (x - w)
        before, change = change, norm(x - previous) / norm(previous)
        if change <= 2e-3 and abs(change - before) / max(1, before) <= 1e-5:
            break
    return w[: len(y), len(y) :]
