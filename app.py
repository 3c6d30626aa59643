"""The app's server, and its first page: Explore, which judges one pair of sentences and shows why."""

import streamlit as st

from thnet.ui.server import app_options

# `streamlit run` imports this file once, to find the server, and then runs it as the page for each visit.
if __name__ == "__main__":
    from thnet.ui.explore.page import show_page

    show_page()
else:
    app = st.App(__file__, **app_options())
