"""Charts, tables and HTML reports, for pages and commands alike. Nothing here knows Streamlit."""
