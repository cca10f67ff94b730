"""What the dashboard holds for a user: tables and a study. Nothing here knows Streamlit."""
