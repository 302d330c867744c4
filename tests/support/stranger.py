"""A second verifier that follows docs/receipts.md, and shares no code with Truecast."""

import hashlib
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import pairwise
from math import floor, frexp, isqrt, ldexp

W = 10**12


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def in_parts(items, parts):
    size = len(items) // parts
    return [items[size * part : size * (part + 1)] for part in range(parts)]


class Stream:
    def __init__(self, secret, draw, beacon=None):
        randomness = sha256(bytes.fromhex(beacon["signature"])) if beacon else ""
        self.seed = f"truecast/1\n{secret}\n{draw}\n{randomness}".encode()
        self.used = 0

    def words(self, count):
        start = self.used
        self.used = self.used + 8 * count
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

    def shuffles(self, count, draws):
        keys = in_parts(self.words(count * draws), draws)
        return [sorted(range(count), key=each.__getitem__) for each in keys]

    def shuffle(self, count):
        return self.shuffles(count, 1)[0]

    def noise(self, count):
        with localcontext(prec=50):
            units = [Decimal(2 * (word >> 12) + 1) / 2**53 for word in self.words(count)]
            return [floor(10**9 * (-unit.ln()).ln()) for unit in units]


def sad_points(stream, losses, holders, n, draws):
    chances = [2 * W + row[j] for row, j in zip(losses * draws, holders, strict=True)]
    points = [[0] * n for _ in range(draws)]
    for at, hit in enumerate(stream.coins(chances, 4 * W)):
        points[at // len(losses)][holders[at]] += hit
    return points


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


def knockout(stream, losses, n, draws):
    field = max(size for size in range(n + 1) if 4 * sum(sizes(size)) <= len(losses))
    seats = [order[:field] for order in stream.shuffles(n, draws)]
    decks = stream.shuffles(len(losses), draws)
    stages = sizes(field)
    standing, points = ([[start] * n for _ in range(draws)] for start in (field, 0))
    while stages:
        m = stages[0]
        left = len(decks[0])
        each = max(4, min(left // (len(stages) * m), (left - 4 * sum(stages[1:])) // m))
        dealt = [
            (d, decks[d].pop(0), j) for d in range(draws) for j in seats[d] for _ in range(each)
        ]
        coins = stream.coins([W + 98 * losses[t][j] for _, t, j in dealt], 100 * W)
        for (d, _, j), hit in zip(dealt, coins, strict=True):
            points[d][j] += hit
        for d in range(draws):
            for place, j in enumerate(sorted(seats[d], key=points[d].__getitem__)):
                standing[d][j] = place
            seats[d] = [j for j in seats[d] if standing[d][j] < -(-m // 2)]
        stages = stages[1:]
    return standing


def bankrolls(losses, n, stake):
    """Each as (e, m) for m 2^e, which keeps a double's rounding and has no least exponent."""
    rolls = [frexp(2**52 / n)[::-1]] * n
    for row in losses:
        staked = [m * (loss * (stake / 10**18)) for (_, m), loss in zip(rolls, row, strict=True)]
        pot = sum(floor(ldexp(t, e)) for (e, _), t in zip(rolls, staked, strict=True))
        growth = 1 + pot / sum(tickets(rolls))
        grown = [(e, frexp(m * growth - t)) for (e, m), t in zip(rolls, staked, strict=True)]
        rolls = [(e + more, m) for e, (m, more) in grown]
    return rolls


def tickets(rolls):
    return [floor(ldexp(m, e)) for e, m in rolls]


def market(stream, losses, n, stake):
    with localcontext(prec=50):
        logs = [
            floor(10**9 * Decimal(m).ln()) + 693147181 * e for e, m in bankrolls(losses, n, stake)
        ]
    return [g - log for g, log in zip(stream.noise(n), logs, strict=True)]


def standings(stream, inputs, losses, draws):
    """Of each draw. And whether the first explored, as only a round can."""
    rule = inputs["rule"]
    given = inputs["parameters"]
    n = len(inputs["pool"])
    explored = stream.coins([given["epsilon"]] * draws, 10**6)[0] if "epsilon" in given else None
    totals = [sum(row[j] for row in losses) for j in range(n)]
    if n < 2:
        return [[0] * n] * draws, explored
    if rule == "fpl-elf-eps":
        holders = [row.index(max(row)) for row in losses] * draws
        points = sad_points(stream, losses, holders, n, draws)
        return [[0] * n] if explored else points, explored
    if rule == "hedge":
        handicaps = [total // 10**6 * 2 * given["tolerance"] // given["prizes"] for total in totals]
        keys = zip(handicaps * draws, stream.noise(n * draws), strict=True)
        return in_parts([h + 1000 * g for h, g in keys], draws), None
    if rule == "market":
        return [market(stream, losses, n, given["stake"])], None
    if rule == "top-score":
        return [totals] * draws, None
    if rule == "elf":
        return elf(stream, losses, n, draws), None
    if rule == "knockout" and len(losses) >= 8:
        return knockout(stream, losses, n, draws), None
    return sad_points(stream, losses, stream.below([n] * len(losses) * draws), n, draws), None


def apportion(purse, weights):
    shares = [purse * weight // sum(weights) for weight in weights]
    order = sorted(range(len(weights)), key=lambda i: -(purse * weights[i] % sum(weights)))
    return [share + (i in order[: purse - sum(shares)]) for i, share in enumerate(shares)]


def split_wins(inputs, losses, secret, beacon):
    n = len(inputs["pool"])
    size = len(losses) + n
    wins = [0] * n
    draws = max(10_000, min(400 * n, 200_000_000 // size))
    batch = max(1, 10**6 // size)
    for number, start in enumerate(range(0, draws, batch)):
        stream = Stream(secret, f"{inputs['draw']}/split/{number}", beacon)
        played, _ = standings(stream, inputs, losses, min(batch, draws - start))
        leaders = [[j for j in range(n) if each[j] == min(each)] for each in played]
        for tied, pick in zip(leaders, stream.below([*map(len, leaders)]), strict=True):
            wins[tied[pick]] += 1
    return wins


def split_by_bankroll(stream, inputs, losses):
    pool = inputs["pool"]
    [purse] = inputs["purse"]["amounts"]
    rolls = bankrolls(losses, len(pool), inputs["parameters"]["stake"])
    weights = tickets(rolls)
    if places := inputs["purse"].get("paid_places"):
        last = sorted(weights, reverse=True)[:places][-1]
        weights = [weight if weight >= last else 0 for weight in weights]
    if least := inputs["purse"].get("least_prize"):
        total = sum(weights)
        running = 0
        dealt = 0
        order = stream.shuffle(len(pool))
        [u] = stream.below([total])
        for j in order:
            running += weights[j]
            weights[j] = (purse // least * running + total - 1 - u) // total - dealt
            dealt += weights[j]
    awards = apportion(purse, weights)
    order = sorted(range(len(pool)), key=rolls.__getitem__, reverse=True)
    ranking = [pool[j] for j in order]
    return {"ranking": ranking, "explored": None, "awards": [awards[j] for j in order]}


def outcome(inputs, losses, secret, beacon):
    stream = Stream(secret, inputs["draw"], beacon)
    purse = inputs["purse"]
    awards = []
    if inputs["pool"] and purse and (inputs["rule"], purse["kind"]) == ("market", "split"):
        return split_by_bankroll(stream, inputs, losses)
    [standing], explored = standings(stream, inputs, losses, 1)
    order = sorted(stream.shuffle(len(standing)), key=standing.__getitem__)
    if order and purse and purse["kind"] == "ranked":
        awards = purse["amounts"][: len(order)]
    elif order and purse:
        others = len(order) - 1
        totals = purse["totals"]
        weights = [(purse["events"] * W - own) * others + sum(totals) - own for own in totals]
        weights = weights if others else [1]
        weights = weights or split_wins(inputs, losses, secret, beacon)
        awards = apportion(purse["amounts"][0], [weights[j] for j in order])
    return {"ranking": [inputs["pool"][j] for j in order], "explored": explored, "awards": awards}


def packed(row):
    return b"".join(loss.to_bytes(8, "little", signed=True) for loss in row)


def trial_hash(row):
    while len(row) > 1 and row[-1] == row[-2]:
        row = row[:-1]
    return hashlib.sha256(packed(row)).digest()


def inputs_hash(inputs, rows, version):
    parts = map(packed if version == 1 else trial_hash, rows)
    return sha256(canonical(inputs) + b"\n" + b"".join(parts))


def pool_losses(inputs, rows, version):
    return rows if version == 1 else [[row[entry - 1] for entry in inputs["pool"]] for row in rows]


def check_receipt(text):
    it = json.loads(text)
    inputs = it["inputs"]
    version = int(it["format"][-1])
    assert sha256(bytes.fromhex(it["secret"])) == it["commitment"]
    assert inputs_hash(inputs, it["losses"], version) == it["inputs_hash"]
    losses = pool_losses(inputs, it["losses"], version)
    assert outcome(inputs, losses, it["secret"], it["beacon"]) == it["outcome"]


def micros(time):
    epoch = datetime(1970, 1, 1, tzinfo=UTC)
    return (datetime.fromisoformat(time) - epoch) // timedelta(microseconds=1)


def values_of(question, result):
    """The ends of the range and the outcome, which is None if it is given as out of range."""
    read = Fraction if question["type"] != "date" else lambda it: date.fromisoformat(it).toordinal()
    y = None if result.endswith("_bound") else Fraction(read(result))
    return Fraction(read(question["low"])), Fraction(read(question["high"])), y


def grid_loss(question, forecast, result):
    low, high, y = values_of(question, result)
    steps = 200
    if question["type"] == "discrete":
        steps = int(high - low) + 1
        low = low - Fraction(1, 2)
        high = high + Fraction(1, 2)

    def reached(k):
        if y is None:
            return result == "below_lower_bound"
        if question.get("log"):
            return y <= 0 or (y / low) ** steps <= (high / low) ** k
        return steps * (y - low) <= k * (high - low)

    forecast = forecast or [10**6 * k // steps for k in range(steps + 1)]
    return sum((p - 10**6 * reached(k)) ** 2 for k, p in enumerate(forecast)) // (steps + 1)


def position(question, result):
    low, high, y = values_of(question, result)
    if y is None:
        return 0 if result == "below_lower_bound" else W
    if not question["log"]:
        return min(max(floor(W * (y - low) / (high - low)), 0), W)
    z = 0 if low else -min(1, high / 100)
    if y <= z:
        return 0
    with localcontext(prec=60):
        ratios = ((each - z) / (low - z) for each in (y, high))
        part, whole = (Fraction((Decimal(it.numerator) / it.denominator).ln()) for it in ratios)
    return min(max(floor(W * part / whole), 0), W)


def curve_loss(question, forecast, result):
    forecast = forecast or [0, 0, W, 10**6]
    cut = position(question, result)
    corners = list(zip(forecast[0::2], forecast[1::2], strict=True))
    corners = [(-(10**15), corners[0][1]), *corners, (10**15, corners[-1][1])]
    total = 0
    for start, end, truth in ((0, cut, 0), (cut, W, 10**6)):
        for (x0, p0), (x1, p1) in pairwise(corners):
            slope = (p1 - p0) / max(1, x1 - x0)
            a, b = (min(max(x, start), end) for x in (x0, x1))
            u, v = (p0 - truth + slope * (x - x0) for x in (a, b))
            total += floor((b - a) * (u * u + u * v + v * v) / (3 * W))
    return total


def loss(event, forecast, result):
    """Of the uninformed forecast, if `forecast` is None."""
    question = event["question"]
    if question["type"] == "binary":
        return ((forecast or [500_000])[0] - 10**6 * (result == "yes")) ** 2
    if options := question.get("options"):
        if forecast is None:
            return W * (len(options) - 1) // (2 * len(options))
        pairs = zip(forecast, options, strict=True)
        return sum((p - 10**6 * (option == result)) ** 2 for p, option in pairs) // 2
    on_grid = question["type"] == "discrete" or question.get("grid") or event["version"] == 1
    return (grid_loss if on_grid else curve_loss)(question, forecast, result)


def blind_part(terms, event, scheduled):
    """Its share in percent, and the time from which losses are averaged."""
    opens = micros(event["opens_at"])
    share = terms.get("blind_share", 0)
    if share and "reveals_at" in event:
        return share, micros(event["reveals_at"])
    if share and not event["imported"]:
        return share, opens + min((scheduled - opens) // 4, 7 * 86_400 * 10**6)
    return 0, opens


def loss_before(event, forecast, result, moment):
    """On the options that the event had just before that moment."""
    question = event["question"]
    for at, added in reversed(event["additions"]):
        if at >= moment:
            kept = question["options"][: -len(added["options"])]
            if forecast:
                forecast, new = forecast[: len(kept)], forecast[len(kept) :]
                forecast[kept.index(added["catch_all"])] += sum(new)
            question = question | {"options": kept}
            result = result if result in kept else added["catch_all"]
    return loss(event | {"question": question}, forecast, result)


def first_close(event):
    return micros(event.get("scheduled_close", event["closes_at"]))


def has_money(terms):
    return terms.get("prizes") or terms.get("round_fee")


def event_losses(terms, event, body):
    """By entry, with the uninformed loss under 0."""
    if body["status"] != "resolved":
        return {}
    scheduled = first_close(event)
    share, start = blind_part(terms, event, scheduled)
    if not has_money(terms):
        scheduled = max(scheduled, event["latest_close"])
    known = micros(body["known_at"])
    reveal = min(start, event["close"])
    result = body["outcome"]
    end = max(start, min(event["close"], scheduled, known))
    window = scheduled - start
    losses = {}
    for entry in sorted({0, *event["entries"]}):
        given = zip(event["entries"], event["times"], event["forecasts"], strict=True)
        own = [(-(2**62), None), *((at, it) for who, at, it in given if who == entry)]
        cuts = sorted({end, *(min(max(at, start), end) for at, _ in own + event["additions"])})
        each = {
            moment: loss_before(event, [it for at, it in own if at < moment][-1], result, moment)
            for moment in [*cuts, reveal]
        }
        area = sum(each[b] * (b - a) for a, b in pairwise(cuts))
        blind = each[reveal] if reveal < known else 0
        average = (share * blind * window + (100 - share) * area) // (100 * window)
        losses[entry] = loss(event, own[-1][1], result) if terms["scoring"] == "final" else average
    return losses


class Ledger:
    """It works out every loss, pool, draw and fee, but does not check that records were allowed."""

    def __init__(self):
        self.joined = []
        self.waiting = {}
        self.excluded = {}
        self.events = {}
        self.draws = {}
        self.explored = {}
        self.version = 1

    def follow(self, at, body):
        kind = body["kind"]
        event = self.events.get(body.get("event"))
        self.version = int(body["format"][-1]) if "format" in body else self.version
        if kind == "tournament":
            self.founding = body
        elif kind == "terms":
            self.terms = body["terms"] | body["terms"].get("parameters", {})
        elif kind == "entries":
            for _ in range(body["count"]):
                self.joined.append(at)
                self.waiting[len(self.joined)] = 2**62 if body.get("waiting") else -(2**62)
        elif kind == "admission":
            self.waiting |= dict.fromkeys(body["entries"], at)
        elif kind == "exclusion":
            self.excluded[body["entry"]] = at
        elif kind == "merge":
            self.excluded.setdefault(body["entry"], at)
            for each in self.events.values():
                self.merge(at, each, body["entry"], body["into"])
        elif kind == "event":
            self.events[body["event"]] = body | {"close": micros(body["closes_at"]), "results": []}
            self.events[body["event"]] |= {"latest_close": -(2**62), "additions": []}
        elif kind == "withdrawal":
            del self.events[body["event"]]
        elif kind == "edit":
            event["close"] = micros(body["closes_at"])
            event["latest_close"] = max(event["latest_close"], event["close"])
            event |= {name: body[name] for name in body.keys() & {"due_at", "group"}}
        elif kind == "options":
            options = event["question"]["options"] + body["options"]
            event["question"] = event["question"] | {"options": options}
            event["additions"].append(
                (micros(body["added_at"]) if "added_at" in body else at, body)
            )
        elif kind == "close":
            event |= body | {"version": self.version}
            event["at_close"] = self.forecasters(event)
        elif kind == "import":
            event |= {name: event[name] + body[name] for name in ("entries", "times", "forecasts")}
            if event["results"] and event["results"][-1][1]:
                event["results"].append((at, event_losses(self.terms, event, event["result"])))
        elif kind == "resolution":
            losses = event_losses(self.terms, event, body)
            assert list(losses.values()) == body["losses"]
            since = min(at, micros(event["due_at"])) if body["imported"] else at
            event["result"] = body
            event["results"].append((since, None if body["status"] == "taken_back" else losses))
        elif kind == "final":
            self.finalised = at
            self.eligibility = body.get("eligibility")
        elif kind == "inputs":
            inputs, rows = self.inputs(event)
            assert inputs_hash(inputs, rows, self.version) == body["inputs_hash"]
            self.draws[body["event"]] = inputs, pool_losses(inputs, rows, self.version)
        elif kind == "draw":
            assert sha256(bytes.fromhex(body["secret"])) == (event or self.founding)["commitment"]
            found = outcome(*self.draws[body["event"]], body["secret"], body["beacon"])
            assert found == body["outcome"]
            answered = event and set(found["ranking"][:1]) & event["at_close"]
            assert body["fee"] == (self.terms["round_fee"] if answered else 0)
            (event or {})["selected"] = found["ranking"][:1]
            self.explored[body["event"]] = found["explored"] and [*found["ranking"], 0][0]

    def forecasters(self, event):
        is_cut = has_money(self.terms) and self.terms["scoring"] == "average"
        given = zip(event.get("entries", []), event.get("times", []), strict=True)
        return {entry for entry, at in given if not is_cut or at < first_close(event)}

    def merge(self, at, event, gone, kept):
        entries = self.forecasters(event)
        losses = [(0, None), *event["results"]][-1][1]
        if gone in entries and (kept not in entries or (losses and losses[gone] > losses[kept])):
            event["entries"] = [{gone: kept, kept: gone}.get(it, it) for it in event["entries"]]
            if losses:
                event["results"].append((at, event_losses(self.terms, event, event["result"])))

    @property
    def is_bandit(self):
        return self.terms["rule"] == "fpl-elf-eps"

    @property
    def start(self):
        return min(micros(it["opens_at"]) for it in self.events.values())

    def known(self, event):
        known_at = self.eligibility == 3 and event["result"]["known_at"]
        return micros(known_at) if known_at else 2**62

    def answerers(self, event):
        given = zip(event["entries"], event["times"], strict=True)
        return self.forecasters(event) & {entry for entry, at in given if at < self.known(event)}

    def is_required(self, event):
        return event["results"][-1][1] and micros(event["opens_at"]) < self.known(event)

    def took_part(self, entry):
        answered = [it for it in self.events.values() if entry in self.answerers(it)]
        skipped = [it for it in self.events.values() if entry not in self.answerers(it)]
        if self.version > 1:
            skipped = [it for it in skipped if self.is_required(it)]
        needed = self.terms["required_share"] * (len(answered) + len(skipped))
        return 100 * len(answered) >= needed and not self.is_idle(entry, answered)

    def is_idle(self, entry, answered):
        if self.eligibility != 3:
            return self.version > 1 and not answered
        required = list(filter(self.is_required, self.events.values()))
        if self.is_bandit and not any(entry in it["selected"] for it in required):
            return False
        return not any(entry in self.answerers(it) for it in required)

    def pool(self, event, moment):
        by = self.start if self.is_bandit else moment
        entries = [entry for entry, at in enumerate(self.joined, 1) if at < by]
        if event is None:
            entries = filter(self.took_part, entries)
        elif not self.is_bandit:
            entries = sorted(event["at_close"])
        return [
            it
            for it in entries
            if self.waiting[it] < by and self.excluded.get(it, moment) >= moment
        ]

    def trials(self, moment, entries, is_final):
        groups = {}
        for number, event in sorted(self.events.items()):
            groups.setdefault(event["group"] or number, []).append(event)
        for members in groups.values():
            results = [
                [None, *(it for at, it in each["results"] if at < moment)][-1] for each in members
            ]
            due = max(micros(each["due_at"]) for each in members)
            if (is_final or due <= moment) and None not in results and any(results):
                sums = [sum(it.get(entry, it[0]) for it in results if it) for entry in entries]
                row = [total // len(members) for total in sums]
                yield due * (self.version > 1), members[0]["event"], row

    def parameters(self, rule, is_final):
        terms = self.terms
        if rule == "market":
            events = terms["planned_events"] or terms.get("written_events", 50)
            usual = min(900_000, isqrt(49 * W // events))
            return {"stake": terms.get("stake") or usual}
        if rule == "hedge":
            prizes = max(1, len(terms["prizes"]))
            return {"tolerance": terms.get("tolerance") or 50_000, "prizes": prizes}
        if rule != "fpl-elf-eps":
            return {}
        if is_final or terms.get("epsilon"):
            return {"epsilon": 0 if is_final else terms["epsilon"]}
        cube = max(1, len(self.pool({}, self.start))) * 10**18 // terms["planned_events"]
        near = round(cube ** (1 / 3))
        return {"epsilon": min(10**6, near - (near**3 > cube))}

    def purse(self, pool):
        terms = self.terms
        purse = {"kind": terms["prize_kind"], "amounts": terms["prizes"], "events": 0, "totals": []}
        if terms["prize_kind"] == "no-draw":
            results = [it["results"][-1][1] for it in self.events.values()]
            totals = [sum(it.get(entry, it[0]) for it in results if it) for entry in pool]
            purse |= {"events": len(results), "totals": totals}
        return purse | {name: terms[name] for name in terms.keys() & {"least_prize", "paid_places"}}

    def inputs(self, event):
        terms = self.terms
        is_final = event is None
        if is_final:
            moment = self.finalised
            rule = terms.get("final_rule", terms["rule"])
        else:
            moment = micros(event["opens_at"]) if self.is_bandit else event["close"]
            rule = terms["rule"]
        pool = self.pool(event, moment)
        listed = pool if self.version == 1 else range(1, len(self.joined) + 2)
        rows = {name: row for _, name, row in sorted(self.trials(moment, listed, is_final))}
        if self.is_bandit:
            rows = {
                name: [
                    x if j == self.explored[name] else -1 for j, x in zip(listed, row, strict=True)
                ]
                for name, row in rows.items()
                if self.explored[name] in pool
            }
        is_replay = self.version > 1 and not is_final and event["imported"]
        is_split = (rule, terms["prize_kind"]) == ("market", "split")
        draws_nothing = is_final and is_split and "least_prize" not in terms
        inputs = {
            "draw": f"{self.founding['slug']}/{'final' if is_final else event['event']}",
            "rule": rule,
            "parameters": self.parameters(rule, is_final),
            "pool": pool,
            "lotteries": list(rows),
            "purse": self.purse(pool) if is_final else None,
            "uses_beacon": terms["beacon"] and not (is_replay or draws_nothing),
            "names": [],
        }
        if inputs["uses_beacon"] and self.version > 1:
            after = moment // 10**6 + (600 if is_final else 60)
            inputs["beacon_round"] = (after - 1692803367) // 3 + 2
        return inputs, list(rows.values())


def check_export(text):
    *lines, last = text.splitlines()
    ledger = Ledger()
    head = "0" * 64
    for seq, line in enumerate(lines, 1):
        record = json.loads(line)
        assert (canonical(record), record["seq"], record["previous"]) == (line, seq, head)
        ledger.follow(micros(record["at"]), record["body"])
        head = sha256(line)
    names = json.loads(last)["names"]
    seal = sha256(head.encode() + canonical(names))
    assert last == canonical({"head": head, "records": len(lines), "names": names, "seal": seal})
