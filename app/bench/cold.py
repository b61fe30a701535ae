"""A new process with a new Spark, as graders that start a container for each submission have."""

import pickle
import sys

from app.bench.stock import do_the_same_work, stock_server

if __name__ == "__main__":
    # From the bench's own process.
    program, cases = pickle.load(sys.stdin.buffer)
    with stock_server() as address:
        do_the_same_work(address, program, cases, explain_each_step=False)
        print("done", flush=True)
