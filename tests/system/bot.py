"""One run of a bot on Metaculus's own client. It runs in that client's environment."""

import asyncio
import json
import sys


def stay_on_loopback(event, arguments):
    host = {
        "socket.getaddrinfo": lambda: arguments[0],
        "socket.connect": lambda: arguments[1][0],
    }.get(event)
    if host and host() != "127.0.0.1":
        raise OSError(f"The test allows no connection to {host()}.")


sys.addaudithook(stay_on_loopback)

from forecasting_tools import ApiFilter, MetaculusClient, NumericDistribution, Percentile  # noqa: E402

QUANTILES = ((0.1, 2), (0.3, 3), (0.5, 4), (0.7, 6), (0.9, 8))
client = MetaculusClient(sleep_seconds_between_requests=0, sleep_jitter_seconds=0)
runs = []
for _ in range(2):
    questions = client.get_all_open_questions_from_tournament(33022)
    runs.append({type(each).__name__: each.already_forecasted for each in questions})
    for question in (each for each in questions if not each.already_forecasted):
        if type(question).__name__ == "BinaryQuestion":
            client.post_binary_question_prediction(question.id_of_question, 0.3)
        elif options := getattr(question, "options", None):
            client.post_multiple_choice_question_prediction(
                question.id_of_question, dict.fromkeys(options, 0.5)
            )
        elif type(question).__name__ != "DateQuestion":
            stated = [Percentile(percentile=level, value=value) for level, value in QUANTILES]
            cdf = NumericDistribution.from_question(stated, question).get_cdf()
            client.post_numeric_question_prediction(
                question.id_of_question, [it.percentile for it in cdf]
            )
        else:
            client.post_numeric_question_prediction(
                question.id_of_question, [step / 200 for step in range(201)]
            )
        client.post_question_comment(question.id_of_post, "My reasons.")
        assert client.get_question_by_post_id(question.id_of_post).already_forecasted
own = asyncio.run(
    client.get_questions_matching_filter(ApiFilter(is_previously_forecasted_by_user=True))
)
print(json.dumps({"runs": runs, "answered": len(own)}))
