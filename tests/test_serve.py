import json
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from serving import Client, serving

import cznlg
from cznlg.decoding.outputs import Output
from cznlg.serving import gate, messages, worker
from cznlg.serving.app import create_app
from cznlg.serving.rasa import read_responses
from cznlg.serving.server import listen

MR = "inform(name=Aurora,area=Zlín)"
RESPONSES = """
utter_offer = "inform(name={hotel}, area={city}, parking={parking?}, price='{price?} Kč')"
utter_count = "inform(count={found}, type=hotel)"
utter_pick = "?select(area={cities})"
utter_greet = { text = "Dobrý den, {user}." }

[utter_ask_city]
mr = "?request(area)"
buttons = [{ title = "Brno", payload = "/city" }]
"""


@pytest.fixture(scope="module")
def client(generator, tmp_path_factory):
    path = tmp_path_factory.mktemp("rasa") / "responses.toml"
    path.write_text(RESPONSES, "utf-8")
    with serving(create_app(generator, read_responses(path), ["nlg.example"])) as client:
        yield client


def rasa(client, response, arguments=None, **slots):
    events = [{"event": "user", "text": "cut emoji \ud83d", "confidence": float("nan")}]
    tracker = {"sender_id": "u", "slots": slots, "latest_message": {}, "events": events}
    return client.post(
        "/nlg",
        response=response,
        arguments=arguments or {},
        id=None,
        tracker=tracker,
        channel={"name": "rest"},
    )


@pytest.mark.parametrize("options", [{}, {"n_best": 3}, {"seed": 7}])
def test_generate_answers_as_the_command_does(client, run, model_folder, options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    _, printed, _ = run("generate", model_folder, MR, "--json", *flags)
    assert client.post("/generate", mr=MR, **options) == (200, json.loads(printed))


def test_many_mrs_are_answered_in_order(client):
    towns = {"Cheb": "Chebu", "Plzeň": "Plzni", "Kladno": "Kladně"}
    _, reply = client.post("/generate", mrs=[f"inform(name=Duha,area={town})" for town in towns])
    for result, form in zip(reply["results"], towns.values(), strict=True):
        assert result["ok"] and form in result["text"]
    assert client.post("/generate", mrs=[]) == (200, {"results": []})


def test_lexicalize_fills_a_template_and_names_what_it_left_out(client):
    reply = client.post("/lexicalize", mr=MR, template="Je v X-area .")
    assert reply == (200, {"text": "Je ve Zlíně.", "unused": ["name"]})


def test_inflect_takes_a_case_by_number_or_name_and_one_phrase_or_many(client):
    for case in (2, "2", "genitive"):
        assert client.post("/inflect", phrase="Plzeň", case=case)[1]["text"] == "Plzně"
    _, reply = client.post("/inflect", phrases=["Zlín", "Letná"], case="where")
    assert [form["text"] for form in reply["results"]] == ["ve Zlíně", "na Letné"]


def test_check_finds_what_a_text_misses_and_adds(client):
    _, good = client.post("/check", mr=MR, text="Aurora je ve Zli\u0301ne\u030c.")
    assert good["ok"] and [each["text"] for each in good["mentions"]] == ["Aurora", "Zlíně"]
    _, bad = client.post("/check", mr=MR, text="Aurora je levná.")
    found = {(each["kind"], each["slot"]) for each in bad["findings"]}
    assert not bad["ok"] and found == {("missing", "area"), ("added", "price_range")}


@pytest.mark.parametrize(
    ("path", "content", "status", "cause"),
    [
        ("/generate", b"", 400, "it is empty"),
        ("/generate", b'{"mr": ', 400, "not valid JSON"),
        ("/generate", '{"mr": "Zlín"}'.encode("cp1250"), 400, "not UTF-8"),
        pytest.param("/generate", b"[" * 100_000, 400, "nested too deeply", id="deep"),
        ("/generate", b'{"mr": "a()", "mr": "b()"}', 400, "'mr' is given twice"),
        ("/generate", b"null", 422, "JSON object"),
        ("/generate", {}, 422, "give either 'mr'"),
        ("/generate", {"mr": MR, "mrs": [MR]}, 422, "give either 'mr'"),
        ("/generate", {"mr": 3}, 422, "mr: input should be a valid string"),
        ("/generate", {"mrs": [MR, None]}, 422, "mrs[1]: input should be a valid string"),
        ("/generate", {"mr": MR, "seed": True}, 422, "seed: input should be a valid integer"),
        ("/generate", {"mr": MR, "nbest": 2}, 422, "nbest: no such field"),
        ("/generate", {"mr": MR, "n_best": 21}, 422, "less than or equal to 20"),
        ("/generate", {"mr": "inform(name=\ud800)"}, 422, "character 13 is a lone surrogate"),
        ("/generate", {"\ud800": 1}, 422, "lone surrogate"),
        ("/generate", {"mr": "inform(name="}, 422, "malformed MR"),
        ("/generate", {"mr": "inform(stars=4)"}, 422, "Unknown slot 'stars'"),
        ("/generate", {"mrs": [MR, "order()"]}, 422, "mrs[1]: Unknown act 'order'"),
        ("/generate", {"mrs": [0] * 257}, 422, "257 MRs are over the limit of 256"),
        ("/generate", {"mr": f"inform({'area=A,' * 64}area=B)"}, 422, "the limit is 64"),
        ("/generate", {"mr": f"inform(name={'a' * 301})"}, 422, "the limit is 300"),
        ("/generate", dict.fromkeys(map(str, range(999))), 422, "999 fields"),
        ("/lexicalize", {"mr": MR}, 422, "template: field required"),
        ("/lexicalize", {"mr": MR, "template": "X-phone"}, 422, "no value for it"),
        ("/inflect", {"phrase": "Zlín", "case": 8}, 422, "Unknown case '8'"),
        ("/inflect", {"phrase": "Zlín", "case": 2, "kind": "x"}, 422, "Unknown kind 'x'"),
        ("/inflect", {"phrases": ["Zlín", " "], "case": 2}, 422, "phrases[1]: the phrase is empty"),
        ("/check", {"mr": MR, "text": "a" * 10_001}, 422, "over the limit of 10,000"),
        ("/nlg", {"response": "utter_x"}, 422, "Unknown response 'utter_x'"),
        ("/nlg", {"response": "utter_pick", "tracker": []}, 422, "tracker: input should be"),
        ("/health", {}, 405, "does not take POST"),
        ("/nowhere", {}, 404, "no such path"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, path, content, status, cause):
    answered, reply = client.post(path, content)
    assert answered == status and cause in reply["detail"]


_WORDS = st.sampled_from([MR, "where", "X-area:9", "utter_offer", "utter_greet", "\udc00"])
_LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=9) | _WORDS
_KEYS = st.sampled_from(["hotel", "city", "user", "slots"])
_JSON = st.recursive(
    _LEAVES, lambda each: st.lists(each) | st.dictionaries(_KEYS, each), max_leaves=4
)
_REQUESTS = {
    "/generate": {"mr": MR, "seed": 1},
    "/lexicalize": {"mr": MR, "template": "X-name"},
    "/inflect": {"phrase": "Zlín", "case": 2},
    "/check": {"mr": MR, "text": "Aurora"},
    "/nlg": {"response": "utter_greet", "arguments": {}, "tracker": {}},
}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from([(path, field) for path in _REQUESTS for field in _REQUESTS[path]]), _JSON)
def test_no_value_in_any_field_is_a_server_error(client, place, value):
    path, field = place
    status, reply = client.post(path, _REQUESTS[path] | {field: value})
    assert status == 200 or (status == 422 and reply["detail"])


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_is_read_up_to_its_limit_and_no_further(client, chunked):
    body = json.dumps({"mr": MR}).encode().ljust(messages.MAX_BODY)
    assert client.post("/generate", iter([body]) if chunked else body)[0] == 200
    status, reply = client.post("/generate", iter([body, b" "]) if chunked else body + b" ")
    assert status == 413 and "4,194,304 bytes" in reply["detail"]


def test_a_body_that_never_arrives_does_not_hold_its_connection(client, monkeypatch):
    monkeypatch.setattr(gate, "BODY_SECONDS", 0.05)
    assert client.post("/generate", b"{", {"Content-Length": "50"})[0] == 408


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "NLG.example"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "127.0.0.1.other.example"}, 400),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 200),
        ({"Origin": "https://other.example", "Content-Type": "text/plain"}, 415),
        ({"Origin": "https://nlg.example", "Content-Type": "application/json; charset=utf-8"}, 200),
        ({"Content-Encoding": "gzip"}, 415),
    ],
)
def test_curl_and_proxies_get_in_and_other_sites_do_not(client, headers, status):
    assert client.post("/generate", {"mr": MR}, headers)[0] == status


def test_other_sites_may_link_to_the_page_but_not_load_it_unseen(client):
    for use, status in (("document", 200), ("image", 403)):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
        answered, _, sent = client.send("GET", "/", headers=headers)
        assert answered == status and "default-src 'none'" in sent["Content-Security-Policy"]
        assert "Access-Control-Allow-Origin" not in sent


def test_the_schema_describes_every_endpoint(client):
    schema = json.loads(client.send("GET", "/openapi.json")[1])
    assert {*schema["paths"]} == {*_REQUESTS, "/health"}
    described = schema["components"]["schemas"]["Generated"]["properties"]
    assert {*described} == {*client.post("/generate", mr=MR, n_best=2)[1]}


def test_concurrent_clients_each_get_their_own_reply(client):
    def ask(phone):
        return client.post("/generate", mr=f"inform(name=Duha,phone={phone})")[1]["text"]

    phones = [str(600_000_000 + i) for i in range(520)]
    with ThreadPoolExecutor(16) as pool:
        assert [re.search(r"\d+", text)[0] for text in pool.map(ask, phones)] == phones


def test_health_answers_while_the_model_is_busy_and_a_full_queue_is_refused(
    client, generator, monkeypatch
):
    started, release, generate_all = threading.Event(), threading.Event(), generator.generate_all

    def held(*arguments):
        started.set()
        release.wait(60)
        return generate_all(*arguments)

    monkeypatch.setattr(generator, "generate_all", held)
    monkeypatch.setattr(worker, "MAX_WAITING", 1)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(client.post, "/generate", mr=MR)
        try:
            assert started.wait(60)
            assert json.loads(client.send("GET", "/health")[1])["waiting"] == 1
            assert client.post("/generate", mr=MR)[0] == 503
        finally:
            release.set()
        assert slow.result()[0] == 200


def test_a_text_that_fails_its_check_is_never_passed_off_as_good(client, generator, monkeypatch):
    failed = Output("Aurora je pěkná.", False, problems=("missing area",))
    monkeypatch.setattr(generator, "generate_all", lambda *_, **__: iter([[failed]]))
    assert client.post("/generate", mr=MR)[1]["ok"] is False
    status, reply = rasa(client, "utter_offer", hotel="Aurora", city="Zlín")
    assert status == 422 and "missing area" in reply["detail"] and "text" not in reply
    page = client.send("GET", "/?mr=inform(name=Aurora,area=Brno)")[1]
    assert "Fails its check: missing area" in page and "Best text" not in page


@pytest.mark.parametrize(
    ("response", "slots", "mr"),
    [
        ("utter_offer", {"hotel": "Aurora", "city": "Zlín", "parking": None, "other": {}}, MR),
        (
            "utter_offer",
            {"hotel": "Duha", "city": "Cheb", "parking": False, "price": 899.5},
            "inform(name=Duha,area=Cheb,parking=no,price='899,5 Kč')",
        ),
        ("utter_count", {"found": 3.0}, "inform(count=3,type=hotel)"),
        ("utter_pick", {"cities": ["Cheb", "Letná"]}, "?select(area=Cheb,area=Letná)"),
    ],
)
def test_rasa_gets_the_text_of_the_mapped_mr(client, generator, response, slots, mr):
    assert rasa(client, response, **slots) == (200, {"text": generator.generate(mr).text})


def test_rasa_gets_fixed_texts_and_buttons_and_arguments_win_over_slots(client):
    assert rasa(client, "utter_greet", {"user": "Evo"}, user="x")[1] == {"text": "Dobrý den, Evo."}
    assert rasa(client, "utter_ask_city")[1]["buttons"] == [{"title": "Brno", "payload": "/city"}]


@pytest.mark.parametrize("name", ["A',parking='yes", "A)&goodbye(", "A {city}", "A\\1"])
def test_a_rasa_slot_stays_one_value(client, name):
    text = rasa(client, "utter_offer", hotel=name, city="Zlín")[1]["text"]
    assert name in text and "park" not in text.replace(name, "")


@pytest.mark.parametrize(
    ("city", "cause"),
    [(None, "has no value"), ({}, "should be a text"), ("\ud800", "surrogate"), ("a" * 301, "300")],
)
def test_a_bad_rasa_slot_is_named(client, city, cause):
    status, reply = rasa(client, "utter_offer", hotel="Aurora", city=city)
    assert status == 422 and "'city'" in reply["detail"] and cause in reply["detail"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("utter_a: inform", "not a TOML file"),
        ("# nothing", "no responses"),
        ("utter_a = 3", "utter_a: a response is an MR"),
        ('utter_a = "Dobrý den."', "utter_a: 'Dobrý den.' is not an MR"),
        ('utter_a = "inform(name={a b})"', "a variable is written"),
        ("[utter_a]\nact = 'inform'", "utter_a: act"),
        ("[utter_a]\nbuttons = []", "give either mr or text"),
        ('utter_a = "inform(stars={n})"', "utter_a: Unknown slot 'stars'"),
    ],
)
def test_a_bad_file_of_responses_stops_the_start(generator, tmp_path, content, cause):
    path = tmp_path / "responses.toml"
    path.write_text(content, "utf-8")
    with pytest.raises(cznlg.InputError, match=re.escape(cause)):
        create_app(generator, read_responses(path))


def test_a_port_in_use_is_one_message(run, model_folder):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        message = f"Error: Port {port} is in use. Choose another with --port.\n"
        assert run("serve", model_folder, "--port", port) == (2, "", message)


def test_replies_are_not_held_back_for_an_acknowledgement():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_the_command_serves_on_loopback_and_stops_quietly(model_folder):
    command = [sys.executable, "-m", "cznlg", "serve", model_folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = re.search(r"at http://127\.0\.0\.1:(\d+)/", server.stderr.readline())[1]
            client = Client(int(port))
            assert "Zlíně" in client.post("/generate", mr=MR)[1]["text"]
            assert "--rasa" in client.post("/nlg", response="utter_greet")[1]["detail"]
            assert client.post("/generate", {"mr": MR}, {"Host": "other.example"})[0] == 400
            server.send_signal(signal.SIGINT)
            assert (server.wait(60), server.stderr.read()) == (0, "")
        finally:
            server.kill()
