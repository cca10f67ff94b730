"""Controls that Streamlit lacks."""
