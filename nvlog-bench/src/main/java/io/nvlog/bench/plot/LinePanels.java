package io.nvlog.bench.plot;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Measurement;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** The mean and the 99th percentile of the time for a commit, with a line for each contender. */
final class LinePanels {
  /** What goes along the bottom. */
  enum Variable {
    THREADS("threads"),
    SIZE("record size");

    private final String title;

    Variable(String title) {
      this.title = title;
    }

    double of(Job job) {
      return this == THREADS ? job.threads() : job.size();
    }

    String label(double value) {
      if (this == THREADS) {
        return plain(value);
      }
      return value < 1024 ? plain(value) + " B" : plain(value / 1024) + "K";
    }
  }

  private final List<Measurement> all;
  private final Variable variable;

  LinePanels(List<Measurement> all, Variable variable) {
    this.all = all;
    this.variable = variable;
  }

  void draw(String title, Sheet sheet) throws IOException {
    String mean = variable == Variable.THREADS ? "Mean, with the wait for a core" : "Mean";
    JFreeChart means = panel(mean, Measurement::meanNanos);
    JFreeChart tails = panel("99th percentile", m -> (double) m.timing().p99());
    sheet.write(title, means.getPlot(), List.of(means, tails));
  }

  private JFreeChart panel(String heading, ToDoubleFunction<Measurement> nanos) {
    var lines = new XYSeriesCollection();
    var renderer = new XYLineAndShapeRenderer();
    renderer.setLegendLine(new Line2D.Double(-14, 0, 14, 0));
    renderer.setDrawSeriesLineAsPath(true);
    for (Contender contender : all.stream().map(m -> m.job().contender()).distinct().toList()) {
      var line = new XYSeries(contender.label());
      for (Measurement point : all) {
        if (point.job().contender() == contender && nanos.applyAsDouble(point) > 0) {
          line.add(variable.of(point.job()), nanos.applyAsDouble(point));
        }
      }
      style(renderer, lines.getSeriesCount(), contender);
      lines.addSeries(line);
    }
    List<Double> steps = all.stream().map(m -> variable.of(m.job())).distinct().sorted().toList();
    var across = new MarkedAxis(variable.title, steps, variable::label);
    var up = new MarkedAxis("", timeMarks(lines), LinePanels::time);
    var plot = new XYPlot(lines, across, up, renderer);
    plot.setDomainGridlinePaint(Sheet.GRID);
    plot.setRangeGridlinePaint(Sheet.GRID);
    plot.setDomainGridlineStroke(Sheet.HAIRLINE);
    plot.setRangeGridlineStroke(Sheet.HAIRLINE);
    return Sheet.panel(heading, plot, across, up);
  }

  /** Returns the numbers of the series 1, 2, 5, 10, 20 ... that just enclose the lines. */
  private static List<Double> timeMarks(XYSeriesCollection lines) {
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

  private static String time(double nanos) {
    if (nanos >= 1e6) {
      return plain(nanos / 1e6) + " ms";
    }
    return nanos >= 1e3 ? plain(nanos / 1e3) + " µs" : plain(nanos) + " ns";
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  /** Products are solid and nvlog is bold; designs are dashed, and the floor is dotted. */
  private static void style(XYLineAndShapeRenderer renderer, int series, Contender contender) {
    renderer.setSeriesPaint(series, colour(contender));
    renderer.setSeriesShape(series, marker(contender));
    renderer.setSeriesShapesVisible(series, contender.kind() != Contender.Kind.FLOOR);
    renderer.setSeriesStroke(
        series,
        switch (contender.kind()) {
          case NVLOG -> new BasicStroke(3.5f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND);
          case PEER -> new BasicStroke(2);
          case SCHEME -> dashed(1.4f, 6, 4);
          case FLOOR -> dashed(1.6f, 1.6f, 3);
        });
  }

  private static BasicStroke dashed(float width, float... pattern) {
    return new BasicStroke(width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, pattern, 0);
  }

  /** Mostly Okabe and Ito's colours, which the colour-blind can tell apart. */
  private static Color colour(Contender contender) {
    return switch (contender) {
      case LIBPMEMLOG -> new Color(0x0072B2);
      case MASHONA -> new Color(0x009E73);
      case LOCKED_BUFFER -> new Color(0xE69F00);
      case DISTRIBUTED -> new Color(0x56B4E9);
      case FANG -> new Color(0xCC79A7);
      case NV_DISK -> new Color(0x555555);
      case NV_DISK_DECENTRALIZED -> new Color(0x999999);
      default -> contender.kind() == Contender.Kind.NVLOG ? Sheet.NVLOG : Sheet.INK;
    };
  }

  private static Shape marker(Contender contender) {
    return switch (contender) {
      case LIBPMEMLOG, NV_DISK -> ShapeUtils.createUpTriangle(3.5f);
      case MASHONA, FANG -> ShapeUtils.createDiamond(4);
      case LOCKED_BUFFER, NV_DISK_DECENTRALIZED -> ShapeUtils.createDownTriangle(3.5f);
      case DISTRIBUTED -> new Ellipse2D.Double(-2.5, -2.5, 5, 5);
      default -> new Ellipse2D.Double(-4.5, -4.5, 9, 9);
    };
  }
}
