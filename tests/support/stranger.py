"""A second verifier that follows docs/receipts.md, and shares no code with Truecast."""

import hashlib
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal, localcontext
from fractions import Fraction
from math import floor

W = 10**12


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


class Stream:
    def __init__(self, secret, draw, beacon=None):
        randomness = sha256(bytes.fromhex(beacon["signature"])) if beacon else ""
        self.seed, self.used = f"truecast/1\n{secret}\n{draw}\n{randomness}".encode(), 0

    def words(self, count):
        start, self.used = self.used, self.used + 8 * count
        output = hashlib.shake_256(self.seed).digest(self.used)
        return [int.from_bytes(output[at : at + 8]) for at in range(start, self.used, 8)]

    def below(self, bounds):
        words = self.words(len(bounds))
        while bad := [i for i, b in enumerate(bounds) if words[i] >= 2**64 - 2**64 % b]:
            for place, word in zip(bad, self.words(len(bad)), strict=True):
                words[place] = word
        return [word % bound for word, bound in zip(words, bounds, strict=True)]

    def coins(self, chances, out_of):
        return [x < c for x, c in zip(self.below([out_of] * len(chances)), chances, strict=True)]

    def shuffle(self, count):
        return sorted(range(count), key=self.words(count).__getitem__)

    def noise(self, count):
        with localcontext(prec=50):
            units = [Decimal(2 * (word >> 12) + 1) / 2**53 for word in self.words(count)]
            return [floor(10**9 * (-unit.ln()).ln()) for unit in units]


def sad_points(stream, losses, holders, n):
    coins = stream.coins([2 * W + row[j] for row, j in zip(losses, holders, strict=True)], 4 * W)
    return [sum(hit for hit, j in zip(coins, holders, strict=True) if j == i) for i in range(n)]


def elf(stream, losses, n, draws):
    rows = losses * draws
    candidates = stream.below([n] * len(rows))
    passes = stream.coins([row[c] for row, c in zip(rows, candidates, strict=True)], W)
    others = stream.below([n - 1] * len(rows))
    standings = [[0] * n for _ in range(draws)]
    for at, (c, passed, o) in enumerate(zip(candidates, passes, others, strict=True)):
        standings[at // len(losses)][o + (o >= c) if passed else c] -= 1
    return standings


def sizes(n):
    return [n, *sizes(-(-n // 2))] if n >= 2 else []


def knockout(stream, losses, n):
    field = max(size for size in range(n + 1) if 4 * sum(sizes(size)) <= len(losses))
    seats, deck = stream.shuffle(n)[:field], stream.shuffle(len(losses))
    standing, points, stages = [field] * n, [0] * n, sizes(field)
    while stages:
        m, left = stages[0], len(deck)
        each = max(4, min(left // (len(stages) * m), (left - 4 * sum(stages[1:])) // m))
        dealt = [(deck.pop(0), seat) for seat in seats for _ in range(each)]
        coins = stream.coins([W + 98 * losses[t][j] for t, j in dealt], 100 * W)
        for (_, j), hit in zip(dealt, coins, strict=True):
            points[j] += hit
        for place, j in enumerate(sorted(seats, key=points.__getitem__)):
            standing[j] = place
        seats, stages = [j for j in seats if standing[j] < -(-m // 2)], stages[1:]
    return standing


def standings(stream, inputs, losses):
    """And whether the round explored."""
    rule, given, n = inputs["rule"], inputs["parameters"], len(inputs["pool"])
    explored = stream.coins([given["epsilon"]], 10**6)[0] if rule == "fpl-elf-eps" else None
    totals = [sum(row[j] for row in losses) for j in range(n)]
    if n < 2:
        return [0] * n, explored
    if rule == "fpl-elf-eps":
        points = sad_points(stream, losses, [row.index(max(row)) for row in losses], n)
        return [0] * n if explored else points, explored
    if rule == "hedge":
        handicaps = [total // 10**6 * 2 * given["tolerance"] // given["prizes"] for total in totals]
        return [h + 1000 * g for h, g in zip(handicaps, stream.noise(n), strict=True)], None
    if rule == "top-score":
        return totals, None
    if rule == "elf":
        return elf(stream, losses, n, 1)[0], None
    if rule == "knockout" and len(losses) >= 8:
        return knockout(stream, losses, n), None
    return sad_points(stream, losses, stream.below([n] * len(losses)), n), None


def apportion(purse, weights):
    shares = [purse * weight // sum(weights) for weight in weights]
    order = sorted(range(len(weights)), key=lambda i: -(purse * weights[i] % sum(weights)))
    return [share + (i in order[: purse - sum(shares)]) for i, share in enumerate(shares)]


def split_wins(inputs, losses, secret, beacon):
    """For ELF alone, which is the rule of the golden split prize."""
    n = len(inputs["pool"])
    size, wins = len(losses) + n, [0] * n
    draws, batch = max(10_000, min(400 * n, 200_000_000 // size)), max(1, 10**6 // size)
    for number, start in enumerate(range(0, draws, batch)):
        stream = Stream(secret, f"{inputs['draw']}/split/{number}", beacon)
        played = elf(stream, losses, n, min(batch, draws - start))
        leaders = [[j for j in range(n) if each[j] == min(each)] for each in played]
        for tied, pick in zip(leaders, stream.below([*map(len, leaders)]), strict=True):
            wins[tied[pick]] += 1
    return wins


def outcome(inputs, losses, secret, beacon):
    stream, purse, awards = Stream(secret, inputs["draw"], beacon), inputs["purse"], []
    standing, explored = standings(stream, inputs, losses)
    order = sorted(stream.shuffle(len(standing)), key=standing.__getitem__)
    if order and purse and purse["kind"] == "ranked":
        awards = purse["amounts"][: len(order)]
    elif order and purse:
        others, totals = len(order) - 1, purse["totals"]
        weights = [(purse["events"] * W - own) * others + sum(totals) - own for own in totals]
        weights = weights or split_wins(inputs, losses, secret, beacon)
        awards = apportion(purse["amounts"][0], [weights[j] for j in order])
    return {"ranking": [inputs["pool"][j] for j in order], "explored": explored, "awards": awards}


def inputs_hash(inputs, losses):
    cells = (loss.to_bytes(8, "little", signed=True) for row in losses for loss in row)
    return sha256(canonical(inputs) + b"\n" + b"".join(cells))


def check_receipt(text):
    it = json.loads(text)
    assert sha256(bytes.fromhex(it["secret"])) == it["commitment"]
    assert inputs_hash(it["inputs"], it["losses"]) == it["inputs_hash"]
    assert outcome(it["inputs"], it["losses"], it["secret"], it["beacon"]) == it["outcome"]


def micros(time):
    epoch = datetime(1970, 1, 1, tzinfo=UTC)
    return (datetime.fromisoformat(time) - epoch) // timedelta(microseconds=1)


def loss(question, forecast, result):
    """Of the uninformed forecast, if `forecast` is None."""
    if question["type"] == "binary":
        return ((forecast or [500_000])[0] - 10**6 * (result == "yes")) ** 2
    if options := question.get("options"):
        if forecast is None:
            return W * (len(options) - 1) // (2 * len(options))
        pairs = zip(forecast, options, strict=True)
        return sum((p - 10**6 * (option == result)) ** 2 for p, option in pairs) // 2
    read = (
        Fraction if question["type"] == "numeric" else lambda it: date.fromisoformat(it).toordinal()
    )
    low, high, y = map(read, (question["low"], question["high"], result))
    reached = [
        (y / low) ** 200 <= (high / low) ** k
        if question["log"]
        else 200 * (y - low) <= k * (high - low)
        for k in range(201)
    ]
    pairs = zip(forecast or range(0, 10**6 + 1, 5000), reached, strict=True)
    return sum((p - 10**6 * hit) ** 2 for p, hit in pairs) // 201


def event_losses(scoring, event, body):
    """By entry, with the uninformed loss under 0."""
    if body["status"] != "resolved":
        return {}
    opens, losses = micros(event["opens_at"]), {}
    end = max(opens, min(event["close"], micros(body["known_at"])))
    for entry in sorted({0, *event["entries"]}):
        given = zip(event["entries"], event["times"], event["forecasts"], strict=True)
        own = [(opens, None), *((min(at, end), it) for who, at, it in given if who == entry)]
        each = [loss(event["question"], forecast, body["outcome"]) for _, forecast in own]
        starts = [at for at, _ in own]
        area = sum(x * (b - a) for x, a, b in zip(each, starts, [*starts[1:], end], strict=True))
        losses[entry] = (
            each[-1] if scoring == "final" else area // (micros(event["closes_at"]) - opens)
        )
    return losses


class Ledger:
    """Live tournaments with a ranked prize and, in bandit mode, a set epsilon."""

    def __init__(self):
        self.joined, self.excluded, self.events, self.draws, self.explored = [], {}, {}, {}, {}

    def follow(self, at, body):
        kind, event = body["kind"], self.events.get(body.get("event"))
        if kind == "tournament":
            self.founding = body
        elif kind == "terms":
            self.terms = body["terms"]
        elif kind == "entries":
            self.joined += [at] * body["count"]
        elif kind == "exclusion":
            self.excluded[body["entry"]] = at
        elif kind == "event":
            self.events[body["event"]] = body | {"close": micros(body["closes_at"]), "results": []}
        elif kind == "withdrawal":
            del self.events[body["event"]]
        elif kind == "edit":
            event["close"] = micros(body["closes_at"])
        elif kind == "close":
            event |= body
        elif kind == "resolution":
            losses = event_losses(self.terms["scoring"], event, body)
            assert list(losses.values()) == body["losses"]
            event["results"].append((at, None if body["status"] == "taken_back" else losses))
        elif kind == "final":
            self.finalised = at
        elif kind == "inputs":
            self.draws[body["event"]] = self.inputs(event)
            assert inputs_hash(*self.draws[body["event"]]) == body["inputs_hash"]
        else:
            assert sha256(bytes.fromhex(body["secret"])) == (event or self.founding)["commitment"]
            found = outcome(*self.draws[body["event"]], body["secret"], body["beacon"])
            assert found == body["outcome"]
            answered = event and set(found["ranking"][:1]) & set(event["entries"])
            assert body["fee"] == (self.terms["round_fee"] if answered else 0)
            self.explored[body["event"]] = found["explored"] and found["ranking"][0]

    def pool(self, event, moment, is_bandit):
        joined_by = (
            min(micros(it["opens_at"]) for it in self.events.values()) if is_bandit else moment
        )
        entries = [entry for entry, at in enumerate(self.joined, 1) if at < joined_by]
        if event is None:
            needed = self.terms["required_share"] * len(self.events)
            answers = [entry for it in self.events.values() for entry in set(it["entries"])]
            entries = [entry for entry in entries if 100 * answers.count(entry) >= needed]
        elif not is_bandit:
            entries = sorted(set(event["entries"]))
        return [entry for entry in entries if self.excluded.get(entry, moment) >= moment]

    def lotteries(self, moment, pool, is_final):
        groups = {}
        for number, event in sorted(self.events.items()):
            groups.setdefault(event["group"] or number, []).append(event)
        for members in groups.values():
            results = [
                [None, *(it for at, it in each["results"] if at < moment)][-1] for each in members
            ]
            is_due = is_final or all(micros(each["due_at"]) <= moment for each in members)
            if is_due and None not in results and any(results):
                sums = [sum(it.get(entry, it[0]) for it in results if it) for entry in pool]
                yield members[0]["event"], [total // len(members) for total in sums]

    def inputs(self, event):
        terms, is_bandit = self.terms, self.terms["rule"] == "fpl-elf-eps"
        moment = (
            self.finalised
            if event is None
            else micros(event["opens_at"])
            if is_bandit
            else event["close"]
        )
        pool = self.pool(event, moment, is_bandit)
        rows = dict(self.lotteries(moment, pool, event is None))
        if is_bandit:
            rows = {
                name: [
                    x if j == self.explored[name] else -1 for j, x in zip(pool, row, strict=True)
                ]
                for name, row in rows.items()
                if self.explored[name] in pool
            }
        purse = {"kind": "ranked", "amounts": terms["prizes"], "events": 0, "totals": []}
        inputs = {
            "draw": f"{self.founding['slug']}/{event['event'] if event else 'final'}",
            "rule": terms["rule"],
            "parameters": {"epsilon": terms["epsilon"] if event else 0} if is_bandit else {},
            "pool": pool,
            "lotteries": list(rows),
            "purse": None if event else purse,
            "uses_beacon": terms["beacon"],
            "names": [],
        }
        return inputs, list(rows.values())


def check_export(text):
    *lines, last = text.splitlines()
    ledger, head = Ledger(), "0" * 64
    for seq, line in enumerate(lines, 1):
        record = json.loads(line)
        assert (canonical(record), record["seq"], record["previous"]) == (line, seq, head)
        ledger.follow(micros(record["at"]), record["body"])
        head = sha256(line)
    names = json.loads(last)["names"]
    seal = sha256(head.encode() + canonical(names))
    assert last == canonical({"head": head, "records": len(lines), "names": names, "seal": seal})
