"""A Mac, as pyobjc shows it. Names, values and the shapes of results follow pyobjc 13's metadata."""

import ctypes
import os
import sys
from dataclasses import dataclass, field
from types import SimpleNamespace

from tests.support.fake_carbon import FakeCarbon
from tests.support.fake_libraries import FakeLibrary

_DISABLED, _NO_ANSWER, _NO_VALUE = -25211, -25204, -25212
_AT_ONCE = 4


def _named(*names):
    return {name: name for each in names for name in each.split()}


class NSObject:
    @classmethod
    def alloc(cls):
        return cls()

    def init(self):
        return self

    def respondsToSelector_(self, selector):
        return hasattr(self, selector.replace(":", "_"))

    def isKindOfClass_(self, kind):
        return isinstance(self, kind)


class NSPanel(NSObject):
    style, hides, behaviour, prevents_activation, is_in_front, is_key = 0, True, 2, False, False, False

    def window(self):
        return self

    def styleMask(self):
        return self.style

    def setStyleMask_(self, style):
        self.style = style

    def setHidesOnDeactivate_(self, hides):
        self.hides = hides

    def setHasShadow_(self, has_shadow):
        self.has_shadow = has_shadow

    def setCollectionBehavior_(self, behaviour):
        assert behaviour & 3 != 3, "AppKit raises on CanJoinAllSpaces with MoveToActiveSpace"
        self.behaviour = behaviour

    def _setPreventsActivation_(self, prevents):
        self.prevents_activation = prevents

    def orderFrontRegardless(self):
        self.is_in_front = True

    def makeKeyWindow(self):
        self.is_key = True


class Centre:
    def __init__(self, holds_back):
        self.observers, self._holds_back = [], holds_back

    def addObserver_selector_name_object_(self, observer, selector, name, sender):
        self.addObserver_selector_name_object_suspensionBehavior_(observer, selector, name, sender, 2)

    def addObserver_selector_name_object_suspensionBehavior_(self, observer, selector, name, _, behaviour):
        if behaviour == _AT_ONCE or not self._holds_back:
            self.observers.append((observer, selector.replace(":", "_"), name))

    def removeObserver_(self, observer):
        self.observers = [each for each in self.observers if each[0] is not observer]

    def post(self, name):
        for observer, method, wanted in self.observers:
            if wanted == name:
                getattr(observer, method)(object())


@dataclass(eq=False)
class App(NSObject):
    """Both an NSRunningApplication and its accessibility element. Its first window is the front one."""

    mac: "FakeMac"
    bundle: str | None
    pid: int
    windows: list = field(default_factory=list)
    program: str = "other"
    policy: int = 0
    is_busy: bool = False

    def add_window(self, title, box=(10, 30, 600, 400), **attributes):
        number = self.pid * 100 + len(self.windows)
        self.windows.insert(
            0, window := {"AXTitle": title, "app": self, "box": box, "id": number} | attributes
        )
        return window

    def notify(self, change):
        for observer in list(self.mac.run_loop):
            if observer.pid == self.pid and change in observer.changes:
                observer.callback(observer, self, change, 0)

    def bundleIdentifier(self):
        return self.bundle

    def localizedName(self):
        return self.program

    def processIdentifier(self):
        return self.pid

    def activationPolicy(self):
        return self.policy

    def executableURL(self):
        return f"file:///{self.program}"

    def activateWithOptions_(self, _options):
        self.mac.front = self
        self.mac.workspace.post("NSWorkspaceDidActivateApplicationNotification")


class OwnApp(App):
    """NSApplication too."""

    presentation = 0

    def setActivationPolicy_(self, policy):
        self.policy = policy

    def activateIgnoringOtherApps_(self, _ignoring):
        self.activateWithOptions_(2)

    def isActive(self):
        return self.mac.front is self

    def currentSystemPresentationOptions(self):
        return self.presentation


class FakeMac:
    def __init__(self):
        self.own = OwnApp(self, "org.python.python", os.getpid(), program="Python")
        self.apps, self.front, self.objects, self.run_loop, self.activities = {}, None, {}, [], []
        self.workspace, self.system, self.carbon = Centre(False), Centre(True), FakeCarbon(self.objects)
        self.is_trusted, self.is_stale, self.dialogs, self.idle, self.session = True, False, 0, 0.0, {}
        self.timeout, self.responsible = 6, os.getpid()

    def launch(self, bundle, title=None, **traits):
        pid = 501 + len(self.apps)
        app = self.apps[pid] = App(self, bundle, pid, **traits)
        if title is not None:
            app.add_window(title)
        app.activateWithOptions_(0)
        return app

    def panel_of(self, widget):
        return self.objects[int(widget.winId())]

    def install(self, monkeypatch):
        modules = {
            "AppKit": self._appkit(),
            "Quartz": self._quartz(),
            "ApplicationServices": self._services(),
        }
        modules["CoreFoundation"] = {
            "CFRunLoopGetMain": lambda: self.run_loop,
            "CFRunLoopAddSource": lambda loop, source, _mode: loop.append(source),
            "CFRunLoopRemoveSource": lambda loop, source, _mode: loop.remove(source),
            **_named("kCFRunLoopCommonModes"),
        }
        modules["objc"] = {
            "objc_object": lambda *, c_void_p: self.objects.setdefault(c_void_p.value, NSPanel()),
            "callbackFor": lambda _: lambda function: setattr(function, "pyobjc_closure", 1) or function,
        }
        for name, members in modules.items():
            monkeypatch.setitem(sys.modules, name, SimpleNamespace(**members))
        real = ctypes.CDLL

        def load(path, **more):
            if "libSystem" in str(path):
                return SimpleNamespace(responsibility_get_pid_responsible_for_pid=lambda _: self.responsible)
            return FakeLibrary(self.carbon) if "Carbon" in str(path) else real(path, **more)

        monkeypatch.setattr(ctypes, "CDLL", load)

    def _appkit(self):
        workspace = SimpleNamespace(
            notificationCenter=lambda: self.workspace, frontmostApplication=lambda: self.front
        )
        process = SimpleNamespace(
            beginActivityWithOptions_reason_=lambda options, _: self.activities.append(options) or options,
            endActivity_=self.activities.remove,
        )
        events = "DidActivateApplication ActiveSpaceDidChange SessionDidResignActive SessionDidBecomeActive"
        return {
            "NSObject": NSObject,
            "NSPanel": NSPanel,
            "NSApplication": SimpleNamespace(sharedApplication=lambda: self.own),
            "NSRunningApplication": SimpleNamespace(currentApplication=lambda: self.own),
            "NSWorkspace": SimpleNamespace(sharedWorkspace=lambda: workspace),
            "NSDistributedNotificationCenter": SimpleNamespace(defaultCenter=lambda: self.system),
            "NSProcessInfo": SimpleNamespace(processInfo=lambda: process),
            "NSActivityUserInitiatedAllowingIdleSystemSleep": 0xEFFFFF,
            "NSApplicationActivateIgnoringOtherApps": 2,
            "NSApplicationActivationPolicyAccessory": 1,
            "NSApplicationPresentationFullScreen": 1024,
            "NSNotificationSuspensionBehaviorDeliverImmediately": _AT_ONCE,
            "NSWindowCollectionBehaviorCanJoinAllSpaces": 1,
            "NSWindowCollectionBehaviorFullScreenAuxiliary": 256,
            "NSWindowStyleMaskNonactivatingPanel": 128,
            **_named(
                *(f"NSWorkspace{each}Notification" for each in (*events.split(), "WillSleep", "DidWake"))
            ),
        }

    def _quartz(self):
        def listed(_options, _relative_to):
            return [
                {
                    "kCGWindowOwnerPID": app.pid,
                    "kCGWindowNumber": window["id"],
                    "kCGWindowLayer": window.get("layer", 0),
                    "kCGWindowBounds": dict(
                        zip(("X", "Y", "Width", "Height"), map(float, window["box"]), strict=True)
                    ),
                }
                for app in self.apps.values()
                for window in app.windows
            ]

        return {
            "CGWindowListCopyWindowInfo": listed,
            "CGSessionCopyCurrentDictionary": lambda: self.session,
            "CGEventSourceSecondsSinceLastEventType": lambda *asked: {(0, 0xFFFFFFFF): self.idle}[asked],
            "kCGAnyInputEventType": 0xFFFFFFFF,
            "kCGEventSourceStateCombinedSessionState": 0,
            "kCGNullWindowID": 0,
            "kCGWindowListOptionOnScreenOnly": 1,
            "kCGWindowListExcludeDesktopElements": 16,
            **_named("kCGWindowOwnerPID kCGWindowNumber kCGWindowLayer kCGWindowBounds"),
        }

    def _services(self):
        def ask(options):
            self.dialogs += options["kAXTrustedCheckOptionPrompt"]
            return self.is_trusted

        def create_observer(pid, callback, _out):
            assert callback.pyobjc_closure
            return 0, SimpleNamespace(pid=pid, callback=callback, changes=set())

        def add_notification(observer, app, change, _context):
            return self._error(app) or observer.changes.add(change) or 0

        def perform(window, action):
            if action == "AXRaise" and not self._error(window["app"]):
                window["app"].windows.sort(key=lambda each: each is not window)

        attributes = "MainWindow FocusedWindow Title Document Minimized".split()
        changes = "FocusedWindowChanged MainWindowChanged TitleChanged WindowResized".split()
        return {
            "AXIsProcessTrusted": lambda: self.is_trusted,
            "AXIsProcessTrustedWithOptions": ask,
            "AXUIElementCreateApplication": self.apps.get,
            "AXUIElementCreateSystemWide": lambda: self,
            "AXUIElementSetMessagingTimeout": lambda element, seconds: setattr(element, "timeout", seconds),
            "AXUIElementCopyAttributeValue": self._attribute,
            "AXUIElementSetAttributeValue": lambda window, name, value: window.update({name: value}),
            "AXUIElementPerformAction": perform,
            "AXObserverCreate": create_observer,
            "AXObserverAddNotification": add_notification,
            "AXObserverGetRunLoopSource": lambda observer: observer,
            "kAXErrorAPIDisabled": _DISABLED,
            "kAXErrorCannotComplete": _NO_ANSWER,
            "kAXRaiseAction": "AXRaise",
            **_named("kAXTrustedCheckOptionPrompt"),
            **{f"kAX{each}Attribute": f"AX{each}" for each in attributes},
            **{f"kAX{each}Notification": f"AX{each}" for each in changes},
        }

    def _error(self, app):
        return _DISABLED if self.is_stale or not self.is_trusted else _NO_ANSWER if app.is_busy else 0

    def _attribute(self, element, name, _out):
        is_app = isinstance(element, App)
        if error := self._error(element if is_app else element["app"]):
            return error, None
        if is_app:
            windows = (each for each in element.windows if name == "AXFocusedWindow" or "dialog" not in each)
            value = next(windows, None)
        else:
            value = element.get(name)
        return (_NO_VALUE if value is None else 0), value
