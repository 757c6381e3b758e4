package io.nvlog.bench.plot;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.function.DoubleFunction;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.TextAnchor;

/** A logarithmic axis with its marks at given values, and plain labels in place of powers. */
@SuppressWarnings("serial") // JFreeChart's axes are serializable, but no chart is stored
final class MarkedAxis extends LogAxis {
  private static final double SLACK = 1.12;

  private final List<Double> marks;
  private final DoubleFunction<String> label;

  /** Spans the marks, which must be in order. */
  MarkedAxis(String title, List<Double> marks, DoubleFunction<String> label) {
    super(title);
    this.marks = marks;
    this.label = label;
    setRange(marks.getFirst() / SLACK, marks.getLast() * SLACK);
  }

  @Override
  public List<NumberTick> refreshTicks(
      Graphics2D canvas, AxisState state, Rectangle2D area, RectangleEdge edge) {
    TextAnchor anchor =
        RectangleEdge.isTopOrBottom(edge) ? TextAnchor.TOP_CENTER : TextAnchor.CENTER_RIGHT;
    return marks.stream()
        .map(mark -> new NumberTick(mark, label.apply(mark), anchor, TextAnchor.CENTER, 0))
        .toList();
  }
}
