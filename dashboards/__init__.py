"""The Streamlit dashboard. Its pages lay out what `oncohort.analytics` computes."""
