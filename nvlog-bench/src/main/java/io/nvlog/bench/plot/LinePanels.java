package io.nvlog.bench.plot;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Measurement;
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
  /** What goes along the bottom. */
  enum Variable {
    THREADS("threads"),
    SIZE("record size");

    private final String title;

    Variable(String title) {
      this.title = title;
    }

    double of(Job job) {
      return this == THREADS ? job.load().threads() : job.load().size();
    }

    String label(double value) {
      if (this == THREADS) {
        return Table.whole(value);
      }
      return value < 1024 ? plain(value) + " B" : plain(value / 1024) + " KiB";
    }
  }

  private final List<Measurement> all;
  private final Variable variable;

  LinePanels(List<Measurement> all, Variable variable) {
    this.all = all;
    this.variable = variable;
  }

  void draw(String title, Sheet sheet) throws IOException {
    JFreeChart rates =
        panel("Commits a second (higher is better)", Measurement::perSecond, LinePanels::count);
    JFreeChart tails =
        panel(
            "99.9th percentile of a commit's time (lower is better)",
            m -> (double) m.timing().p999(),
            Table::duration);
    sheet.write(title, rates.getPlot(), List.of(rates, tails));
  }

  private JFreeChart panel(
      String heading, ToDoubleFunction<Measurement> value, DoubleFunction<String> label) {
    var lines = new XYSeriesCollection();
    var renderer = new XYLineAndShapeRenderer();
    renderer.setLegendLine(new Line2D.Double(-14, 0, 14, 0));
    renderer.setDrawSeriesLineAsPath(true);
    for (Measurement point : all) {
      String name = point.job().label();
      if (lines.getSeriesIndex(name) < 0) {
        style(renderer, lines.getSeriesCount(), point.job());
        lines.addSeries(new XYSeries(name));
      }
      if (value.applyAsDouble(point) > 0) {
        lines.getSeries(name).add(variable.of(point.job()), value.applyAsDouble(point));
      }
    }
    List<Double> steps = all.stream().map(m -> variable.of(m.job())).distinct().sorted().toList();
    var across = new MarkedAxis(variable.title, steps, variable::label);
    var up = new MarkedAxis("", marks(lines), label);
    var plot = new XYPlot(lines, across, up, renderer);
    plot.setDomainGridlinePaint(Sheet.GRID);
    plot.setRangeGridlinePaint(Sheet.GRID);
    plot.setDomainGridlineStroke(Sheet.HAIRLINE);
    plot.setRangeGridlineStroke(Sheet.HAIRLINE);
    return Sheet.panel(heading, plot, across, up);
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
  private static void style(XYLineAndShapeRenderer renderer, int series, Job job) {
    Contender contender = job.contender();
    renderer.setSeriesPaint(series, colour(job));
    renderer.setSeriesShape(
        series, job.isCurrent() ? new Ellipse2D.Double(-4.5, -4.5, 9, 9) : marker(contender));
    renderer.setSeriesStroke(
        series,
        switch (contender.kind()) {
          case NVLOG ->
              new BasicStroke(
                  job.isCurrent() ? 3.5f : 1.6f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND);
          case PEER -> new BasicStroke(2);
          case SCHEME -> dashed(1.4f, 6, 4);
          case FLOOR -> dashed(1.6f, 1.6f, 3);
        });
  }

  private static BasicStroke dashed(float width, float... pattern) {
    return new BasicStroke(width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, pattern, 0);
  }

  /** Mostly Okabe and Ito's colours, which the colour-blind can tell apart. */
  private static Color colour(Job job) {
    return switch (job.contender()) {
      case LIBPMEMLOG, ARTEMIS -> new Color(0x0072B2);
      case MASHONA, ROCKSDB -> new Color(0x009E73);
      case LOCKED_BUFFER, BERKELEY_DB -> new Color(0xCC79A7);
      case DISTRIBUTED -> new Color(0x56B4E9);
      default -> job.isCurrent() ? Sheet.NVLOG : job.isNvlog() ? new Color(0xE69F00) : Sheet.INK;
    };
  }

  private static Shape marker(Contender contender) {
    return switch (contender) {
      case LIBPMEMLOG, ARTEMIS -> ShapeUtils.createUpTriangle(3.5f);
      case MASHONA, ROCKSDB -> ShapeUtils.createDiamond(4);
      case LOCKED_BUFFER, BERKELEY_DB -> ShapeUtils.createDownTriangle(3.5f);
      default -> new Ellipse2D.Double(-2.5, -2.5, 5, 5);
    };
  }
}
