package io.nvlog.bench.plot;

import io.nvlog.bench.report.Pivot;
import io.nvlog.bench.support.Series;
import io.nvlog.bench.support.Series.Role;
import io.nvlog.bench.support.Table;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** The rate and the 99.9th percentile of the time for a commit, with a line for each contender. */
final class LinePanels {
  /** Mostly Okabe and Ito's colours, which the colour-blind can tell apart. */
  private static final List<Color> COLOURS =
      List.of(new Color(0x56B4E9), new Color(0x0072B2), new Color(0x009E73), new Color(0xCC79A7));

  private static final List<Shape> MARKERS =
      List.of(
          new Ellipse2D.Double(-3, -3, 6, 6),
          ShapeUtils.createUpTriangle(3.5f),
          ShapeUtils.createDiamond(4),
          ShapeUtils.createDownTriangle(3.5f));

  private final Pivot pivot;
  private final String variable;

  /** Takes the name of the number that the columns differ in. */
  LinePanels(Pivot pivot, String variable) {
    this.pivot = pivot;
    this.variable = variable;
  }

  void draw(String title, Sheet sheet) throws IOException {
    JFreeChart rates =
        panel("Commits a second (higher is better)", Series::perSecond, LinePanels::count);
    JFreeChart tails =
        panel(
            "99.9th percentile of a commit's time (lower is better)",
            Series::p999,
            Table::duration);
    sheet.write(title, rates.getPlot(), List.of(rates, tails));
  }

  private JFreeChart panel(
      String heading, ToDoubleFunction<Series> value, DoubleFunction<String> label) {
    var lines = new XYSeriesCollection();
    var renderer = new XYLineAndShapeRenderer();
    renderer.setLegendLine(new Line2D.Double(-14, 0, 14, 0));
    renderer.setDrawSeriesLineAsPath(true);
    for (Series point : pivot.all()) {
      String name = point.log();
      if (lines.getSeriesIndex(name) < 0) {
        style(renderer, lines.getSeriesCount(), point.role());
        lines.addSeries(new XYSeries(name));
      }
      if (value.applyAsDouble(point) > 0) {
        lines.getSeries(name).add(step(point), value.applyAsDouble(point));
      }
    }
    List<Double> steps = pivot.all().stream().map(this::step).distinct().sorted().toList();
    var across = new MarkedAxis(variable, steps, Table::whole);
    var up = new MarkedAxis("", marks(lines), label);
    var plot = new XYPlot(lines, across, up, renderer);
    plot.setDomainGridlinePaint(Sheet.GRID);
    plot.setRangeGridlinePaint(Sheet.GRID);
    plot.setDomainGridlineStroke(Sheet.HAIRLINE);
    plot.setRangeGridlineStroke(Sheet.HAIRLINE);
    return Sheet.panel(heading, plot, across, up);
  }

  private double step(Series point) {
    return Double.parseDouble(pivot.column(point).replaceAll("\\D", ""));
  }

  /** Returns the numbers of the series 1, 2, 5, 10, 20 ... that just enclose the lines. */
  private static List<Double> marks(XYSeriesCollection lines) {
    double lowest = lines.getRangeLowerBound(false);
    double highest = lines.getRangeUpperBound(false);
    var marks = new ArrayList<>(List.of(1.0));
    for (int i = 1; marks.getLast() < highest; i++) {
      double mark = List.of(1, 2, 5).get(i % 3) * Math.pow(10, Math.floorDiv(i, 3));
      if (mark <= lowest) {
        marks.clear();
      }
      marks.add(mark);
    }
    return marks;
  }

  private static String count(double value) {
    return value >= 1e6 ? plain(value / 1e6) + " million" : Table.whole(value);
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  /** Products are solid and nvlog is bold; designs are dashed, and the floor is dotted. */
  private static void style(XYLineAndShapeRenderer renderer, int series, Role role) {
    renderer.setSeriesShape(series, MARKERS.get(series % MARKERS.size()));
    renderer.setSeriesPaint(
        series,
        switch (role) {
          case NVLOG -> Sheet.NVLOG;
          case RELEASE -> new Color(0xE69F00);
          case PEER, SCHEME -> COLOURS.get(series % COLOURS.size());
          case FLOOR -> Sheet.INK;
        });
    renderer.setSeriesStroke(
        series,
        switch (role) {
          case NVLOG -> new BasicStroke(3.5f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND);
          case RELEASE, PEER -> new BasicStroke(1.8f);
          case SCHEME -> dashed(1.4f, 6, 4);
          case FLOOR -> dashed(1.6f, 1.6f, 3);
        });
  }

  private static BasicStroke dashed(float width, float... pattern) {
    return new BasicStroke(width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, pattern, 0);
  }
}
