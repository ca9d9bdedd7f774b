"""Load on `cznlg serve`: errors, mixed-up replies, memory over time, and the time that HTTP adds.

    cznlg train --data sample --preset fast --out hotels
    python benchmarks/serve.py hotels

It starts its own server on loopback. The MRs are for a model of the hotel sample. Each has a name
and a phone number that no other has, so no cache can answer it and a reply can fit only its own
request. The exit status is 1 if any reply is an error or does not fit.
"""

import argparse
import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import psutil

import cznlg

SYLLABLES = [consonant + vowel for consonant in "bdklmnprstvz" for vowel in "aeiou"]
ENDINGS = ("na", "vka", "n", "r", "nice", "rov")
TOWNS = ("Zlín", "Plzeň", "Kladno", "Karlovy Vary", "Cheb", "Letná", "Nové Město", "Ostrava")
EXTRAS = ("", ",price_range=cheap", ",parking=yes", ",pets_allowed=no", ",price_range=expensive")
Values = dict[str, str]


def make_request(number: int) -> tuple[str, Values]:
    chooser = random.Random(number)
    stem = "".join(SYLLABLES[number // len(SYLLABLES) ** i % len(SYLLABLES)] for i in range(3))
    values = {
        "name": (stem + chooser.choice(ENDINGS)).capitalize(),
        "area": chooser.choice(TOWNS),
        "phone": str(600_000_000 + number),
    }
    items = ",".join(f"{slot}='{value}'" for slot, value in values.items())
    return f"inform({items}{chooser.choice(EXTRAS)})", values


def fits(reply: dict[str, Any], values: Values) -> bool:
    said = {each["slot"]: each["value"] for each in reply["mentions"]}
    written = values["phone"] in reply["text"] and values["name"][:6] in reply["text"]
    return written and values.items() <= said.items()


@contextmanager
def running(model: str) -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-m", "cznlg", "serve", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        assert server.stderr
        try:
            for line in server.stderr:
                if found := re.match(r"Serving .*:(\d+)/$", line):
                    break
                print(line, end="", file=sys.stderr)
            else:
                sys.exit("The server did not start.")
            relay = threading.Thread(target=sys.stderr.writelines, args=[server.stderr])
            relay.start()
            yield int(found[1]), psutil.Process(server.pid)
        finally:
            server.terminate()
        relay.join()


def post(connection: http.client.HTTPConnection, mr: str) -> tuple[int, bytes]:
    body = json.dumps({"mr": mr}).encode()
    connection.request("POST", "/generate", body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, response.read()


def load(port: int, server: psutil.Process, clients: int, requests: int) -> dict[str, Any]:
    tenth = max(1, requests // 10)
    memory = {0: server.memory_info().rss}
    outcomes, times, health = [], [], []
    finished = threading.Event()

    def client(first: int) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        for number in range(first, requests, clients):
            mr, values = make_request(number)
            start = time.perf_counter()
            try:
                status, body = post(connection, mr)
            except OSError, http.client.HTTPException:
                connection.close()
                status, body = 0, b""
            times.append(time.perf_counter() - start)
            if status != 200:
                outcomes.append("errors")
            elif not (reply := json.loads(body))["ok"]:
                outcomes.append("failed_check")
            else:
                outcomes.append("right" if fits(reply, values) else "mixed_up")
            if (number + 1) % tenth == 0:
                memory[number + 1] = server.memory_info().rss

    def watch() -> None:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        while not finished.is_set():
            start = time.perf_counter()
            connection.request("GET", "/health")
            assert json.load(connection.getresponse())["status"] == "ok"
            health.append(time.perf_counter() - start)
            finished.wait(0.25)

    start = time.perf_counter()
    with ThreadPoolExecutor(clients + 1) as pool:
        watcher = pool.submit(watch)
        try:
            list(pool.map(client, range(clients)))
        finally:
            finished.set()
        watcher.result()
    kinds = ("right", "errors", "failed_check", "mixed_up")
    return {kind: outcomes.count(kind) for kind in kinds} | {
        "requests_per_second": round(requests / (time.perf_counter() - start)),
        "latency_ms": spread(times),
        "health_ms": spread(health),
        "memory_mb_by_request": {at: round(memory[at] / 1e6, 1) for at in sorted(memory)},
    }


def overhead(port: int, server: psutil.Process, model: str, numbers: range) -> dict[str, Any]:
    """One client. Each new MR goes to the Python API and then to the server."""
    generator = cznlg.load(model)
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    # The server has decoded every pattern by now, so let this process catch up.
    for number in range(100):
        generator.generate(make_request(number)[0])
    direct, served, differing = [], [], 0
    own_cpu, server_cpu = 0.0, sum(server.cpu_times()[:2])
    for number in numbers:
        mr = make_request(number)[0]
        start, cpu = time.perf_counter(), time.process_time()
        text = generator.generate(mr).text
        own_cpu += time.process_time() - cpu
        middle = time.perf_counter()
        reply = json.loads(post(connection, mr)[1])
        served.append(time.perf_counter() - middle)
        direct.append(middle - start)
        differing += reply.get("text") != text
    server_cpu = sum(server.cpu_times()[:2]) - server_cpu
    return {
        "python_ms": spread(direct),
        "http_ms": spread(served),
        "added_ms": spread([http - api for http, api in zip(served, direct, strict=True)]),
        # A mean of processor time, which other work on the machine disturbs less.
        "added_cpu_ms": round(1000 * (server_cpu - own_cpu) / len(numbers), 2),
        "unlike_python": differing,
    }


def spread(seconds: list[float]) -> dict[str, float]:
    ordered = sorted(1000 * each for each in seconds)
    return {
        "median": round(statistics.median(ordered), 2),
        "p95": round(ordered[int(0.95 * len(ordered))], 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", help="A model of the hotel sample.")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with running(options.model) as (port, server):
        results = load(port, server, options.clients, options.requests)
        numbers = range(options.requests, options.requests + 500)
        results |= overhead(port, server, options.model, numbers)
    lines = (f"{name:22}{value}" for name, value in results.items())
    print(json.dumps(results) if options.json else "\n".join(lines))
    sys.exit(results["right"] != options.requests or results["unlike_python"] > 0)


if __name__ == "__main__":
    main()
