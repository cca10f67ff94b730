"""The baseline for the dashboard: a Streamlit page with a slider, one table and one chart."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

weight = st.slider("c0", 0.0, 5.0, 1.0, 0.1)
frame = pd.DataFrame(np.random.default_rng(0).random((500, 10))).add_prefix("c")
frame["c0"] *= weight
st.dataframe(frame)
st.altair_chart(alt.Chart(frame).mark_point().encode(x="c0", y="c1"))
