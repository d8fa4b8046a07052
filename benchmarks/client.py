"""A visitor without a browser: it speaks Streamlit's own protocol, as a browser does."""

import secrets
import time
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

_FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


def _shows(element: Any) -> bool:
    """Of the scripts, only those with a frame of HTML draw anything."""
    return element.HasField("html") or bool(element.bidi_component.html_content)


class Client:
    def __init__(self, address: str, page: str = "", query: str = "") -> None:
        cookie = {"Cookie": f"textcls_visitor={secrets.token_hex(16)}"}
        url = f"{address.replace('http', 'ws')}/_stcore/stream"
        self.socket = connect(
            url, additional_headers=cookie, proxy=None, max_size=None, open_timeout=60, ping_interval=None
        )
        self.page = page
        self.query = query
        self.elements = list[Any]()
        self.page_hash = ""  # without it, a rerun from a fragment would open the first page
        self.fragment = ""  # that the page has asked to have run again
        self.interval = 0.0  # seconds between those runs
        self.text_box = ""  # the id of the box "Text"
        self.text_fragment = ""  # the id of the fragment that the box is in
        self.send()
        self.receive()

    def widget(self, kind: str, label: str) -> str:
        return next(
            getattr(one, kind).id for one in self.elements if one.HasField(kind) and getattr(one, kind).label == label
        )

    def send(self, values: dict[str, str] | None = None, pressed: str | None = None, fragment: str = "") -> None:
        message = BackMsg()
        message.rerun_script.fragment_id = fragment
        message.rerun_script.page_script_hash = self.page_hash
        message.rerun_script.page_name = self.page
        message.rerun_script.query_string = self.query
        for widget, value in (values or {}).items():
            message.rerun_script.widget_states.widgets.add(id=widget, string_value=value)
        if pressed:
            message.rerun_script.widget_states.widgets.add(id=pressed, trigger_value=True)
        self.socket.send(message.SerializeToString())

    def type(self, text: str) -> str:
        """Send a text, as a pause in the typing does, and give the HTML that comes back."""
        self.send({self.text_box: text}, fragment=self.text_fragment)
        return self.receive()

    def poll(self) -> None:
        time.sleep(self.interval)
        self.send(fragment=self.fragment)

    def receive(self) -> str:
        """Waits for the page, and gives its HTML with its pictures' data. An error on the page is raised."""
        self.elements = []
        while True:
            message = ForwardMsg.FromString(self.socket.recv(120, decode=False))
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            if message.HasField("navigation"):
                self.page_hash = message.navigation.page_script_hash
            if message.HasField("auto_rerun"):
                self.fragment = message.auto_rerun.fragment_id
                self.interval = message.auto_rerun.interval
            if message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
            if message.delta.new_element.text_area.label == "Text":
                self.text_box = message.delta.new_element.text_area.id
                self.text_fragment = message.delta.fragment_id
            if message.HasField("script_finished") and message.script_finished in _FINISHED:
                break
        for element in self.elements:
            if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                raise RuntimeError(element.exception.message or element.alert.body)
        return "".join(element.html.body + element.bidi_component.json for element in self.elements if _shows(element))
