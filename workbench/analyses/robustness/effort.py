from workbench.analyses.robustness.run_time import refusal as refusal
from workbench.pipeline.long_work import duration as duration
