"""Tiny backbones with random weights, built on the spot; and a hub that serves one on loopback."""

import contextlib
import hashlib
import json
import string
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import torch
from samples import FILLER, PLANTED

COMMIT = "c0ffee" + "0" * 34
_UNKNOWN = "鑫淼犇"


def build(folder, language, seed=0):
    """An English one has the planted corpus's words, and letters as pieces. A Chinese one has common characters."""
    from transformers import BertConfig, BertModel, BertTokenizer

    if language == "en":
        words = [*FILLER["en"], *(word for some in PLANTED["en"].values() for word in some), *string.ascii_lowercase]
        words += [f"##{letter}" for letter in string.ascii_lowercase]
    else:
        common = (bytes([row, column]).decode("gb2312") for row in range(0xB0, 0xD7) for column in range(0xA1, 0xFF))
        words = [character for character in common if character not in _UNKNOWN]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,!'。", *words]
    sizes = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 3, "intermediate_size": 48}
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        model = BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=130, **sizes))
        torch.nn.init.normal_(model.embeddings.word_embeddings.weight, std=0.08)  # so that words outweigh positions
    model.save_pretrained(folder)
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    (folder / "README.md").write_text("---\nlicense: mit\n---\n", encoding="utf-8")
    return folder


def build_classifier(folder, kind="bert", labels=("NEGATIVE", "POSITIVE"), shard="1GB", **settings):
    """Of any architecture, with the English backbone's tokenizer."""
    from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(build(folder, "en"))
    (folder / "model.safetensors").unlink()
    sizes = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 3, "intermediate_size": 24}
    settings = {"max_position_embeddings": 66, "pad_token_id": 0, "initializer_range": 0.3} | settings
    config = AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), id2label=dict(enumerate(labels)), **sizes, **settings
    )
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        AutoModelForSequenceClassification.from_config(config).save_pretrained(folder, max_shard_size=shard)
    tokenizer.model_max_length = 64
    tokenizer.save_pretrained(folder)
    return folder


class _Hub(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.asked.append(path)
        listing = [
            {"type": "file", "path": name, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
            for name, content in hub.files.items()
        ]
        if "/tiny/bert" not in path:
            return self.answer(404, b"", {"X-Error-Code": "RepoNotFound"})
        if "/tree/" in path:
            return self.answer(200, json.dumps(listing).encode())
        if path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in hub.files]
            return self.answer(200, json.dumps({"id": "tiny/bert", "sha": COMMIT, "siblings": siblings}).encode())
        if hub.token and self.headers["Authorization"] != f"Bearer {hub.token}":  # anyone may list a gated model
            return self.answer(401, b"", {"X-Error-Code": "GatedRepo"})
        name = path.rsplit("/", 1)[1]
        content = hub.files[name]
        headers = {"X-Repo-Commit": COMMIT, "ETag": f'"{hashlib.sha1(content).hexdigest()}"'}
        if hub.broken and name == "model.safetensors" and self.command == "GET":
            return self.answer(200, content[:1000], headers)
        return self.answer(200, content, headers)

    do_HEAD = do_GET

    def answer(self, status, content, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)


@contextlib.contextmanager
def serving(folder):
    """A hub whose one model is tiny/bert. It also holds files that must never be fetched."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hub) as hub:
        hub.files = {file.name: file.read_bytes() for file in folder.iterdir()}
        hub.files |= {"pytorch_model.bin": b"a pickle", "modeling.py": b"raise SystemExit"}
        hub.asked, hub.broken, hub.address = [], False, f"http://127.0.0.1:{hub.server_port}"
        hub.token = None  # with one, the model is gated
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield hub
        hub.shutdown()
