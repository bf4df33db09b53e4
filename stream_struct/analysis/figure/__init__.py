"""The growth figure: one chart of our ways, or a strip for each way once others are compared."""

from stream_struct.analysis.charts import Figure
from stream_struct.analysis.figure.one_chart import draw_one_chart
from stream_struct.analysis.figure.sheet import DEFAULT_LOOK, Look
from stream_struct.analysis.figure.strips import draw_strips
from stream_struct.analysis.growth import Growth
from stream_struct.parsing.policies import Policy


def growth_figure(growth: Growth, policy: Policy, look: Look = DEFAULT_LOOK) -> Figure:
    """Build the figure. Its ground is opaque, which keeps it legible on any page."""
    return (draw_strips if growth.others else draw_one_chart)(growth, policy, look)
