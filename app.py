"""The entry point for `chainlit run app.py`. `talewright` starts the same chat."""

from chat.launch import under_chainlit_run

under_chainlit_run()
