"""The tray's side of editors: where the focus is, and what their plugins say."""
