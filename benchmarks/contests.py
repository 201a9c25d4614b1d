"""A class of 200, with 200 turns, 5 repetitions and noise 0.05."""

import asyncio
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.bench import duration, seconds, show

HEADER = ("What", "Time")
CLASS = 200


async def poll(port, path, times):
    """One client, once a second. Raw sockets leave the cores to the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), head
        await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        taken.append(time.perf_counter() - began)
        await asyncio.sleep(1 - taken[-1])
    writer.close()
    return taken


async def crowd(port, path):
    clients = []
    for _ in range(CLASS):
        clients.append(asyncio.create_task(poll(port, path, times=8)))
        await asyncio.sleep(1 / CLASS)
    return [taken for client in clients for taken in await client]


def run(bench):
    api, inputs = bench.api, bench.inputs
    keys = [api.post("/v1/keys", json={"name": f"s{n}"}).json()["key"] for n in range(CLASS)]
    makers = {
        "definitions": lambda: inputs.automata(CLASS),
        "programs": lambda: inputs.programs(inputs.counting_rules(CLASS)),
    }
    for name, make in makers.items():
        settings = {"game": "prisoners-dilemma", "turns": 200, "repetitions": 5, "noise": 0.05}
        contest = api.post("/v1/contests", json={"name": name, **settings}).headers["Location"]

        def submit(key, entry, wait=0, contest=contest):
            headers = {"Authorization": f"Bearer {key}", "Prefer": f"wait={wait}"}
            return api.post(f"{contest}/entries", json=entry, headers=headers).raise_for_status()

        def everyone(entries):
            with ThreadPoolExecutor(8) as pool:
                answers = list(pool.map(submit, keys, entries))
            for answer in answers:
                api.get(answer.headers["Location"], headers={"Prefer": "wait=110"})

        entries = make()
        show(
            f"200 {name} submitted at once, until all are ranked",
            duration(seconds(everyone, 1, entries)),
        )
        taken = [seconds(submit, 1, keys[n], entry, 60) for n, entry in enumerate(make()[:5])]
        show(
            f"A new entry among 200 {name}, until it is ranked", duration(statistics.median(taken))
        )

    busy = api.queue(inputs.automata(100), noise=0.05, turns=20_000, repetitions=100)
    taken = asyncio.run(crowd(bench.server.port, f"{contest}/leaderboard?limit=200"))
    assert api.post(f"{busy}/cancel").is_success
    percentile = statistics.quantiles(taken, n=20)[-1]
    show(
        "200 clients each read the board once a second, workers busy: 95th percentile",
        duration(percentile),
    )
