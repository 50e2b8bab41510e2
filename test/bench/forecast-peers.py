"""Reads folds as JSON, and prints the processor time that each peer takes to fit and predict them on one thread."""
import json
import sys
import time

import numpy
from sklearn.ensemble import RandomForestRegressor
from xgboost import XGBRegressor

PEERS = {
    "forest": lambda gaps: RandomForestRegressor(100, random_state=0, n_jobs=1),
    "boosting": lambda gaps: XGBRegressor(
        n_estimators=100, max_depth=3, learning_rate=0.05, base_score=gaps.mean(), n_jobs=1
    ),
}

folds = [[numpy.array(part, dtype=float) for part in fold] for fold in json.load(sys.stdin)]
milliseconds = {}
for name, model_for in PEERS.items():
    start = time.process_time()
    for rows, gaps, asked in folds:
        model_for(gaps).fit(rows, gaps).predict(asked)
    milliseconds[name] = 1000 * (time.process_time() - start)
print(json.dumps(milliseconds))
