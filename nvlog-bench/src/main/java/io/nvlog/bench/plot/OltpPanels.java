package io.nvlog.bench.plot;

import io.nvlog.bench.oltp.Benchmark;
import io.nvlog.bench.oltp.Configuration;
import io.nvlog.bench.oltp.Result;
import java.awt.Color;
import java.io.IOException;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.DefaultCategoryDataset;

/** Each configuration's throughput as a multiple of stock Derby's on a disk. */
final class OltpPanels {
  private final List<Result> all;

  OltpPanels(List<Result> all) {
    this.all = all;
  }

  void draw(Sheet sheet) throws IOException {
    JFreeChart workloads =
        panel(
            "Workloads derived from TPC's; not TPC results",
            all.stream().filter(result -> result.benchmark() != Benchmark.TATP).toList(),
            result ->
                "%s, %d %s"
                    .formatted(
                        result.benchmark().label(),
                        result.clients(),
                        result.clients() == 1 ? "client" : "clients"));
    JFreeChart tatp =
        panel(
            "TATP, by its share of reads",
            all.stream().filter(result -> result.benchmark() == Benchmark.TATP).toList(),
            result -> result.readPercent() + "% reads");
    sheet.write(
        "Derby on NVRAM (PMEM): throughput over stock Derby's on a disk (higher is better)",
        workloads.getPlot(),
        List.of(workloads, tatp));
  }

  private JFreeChart panel(String heading, List<Result> results, Function<Result, String> group) {
    var bars = new DefaultCategoryDataset();
    var renderer = new BarRenderer();
    for (Result result : results) {
      String name = result.configuration().label();
      bars.addValue(multiple(result), name, group.apply(result));
      renderer.setSeriesPaint(bars.getRowIndex(name), colour(result.configuration()));
    }
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setItemMargin(0.04);
    renderer.setDefaultItemLabelGenerator(
        new StandardCategoryItemLabelGenerator(
            "{2}x", new DecimalFormat("0.0", DecimalFormatSymbols.getInstance(Locale.ROOT))));
    renderer.setDefaultItemLabelFont(Sheet.TEXT.deriveFont(10f));
    renderer.setDefaultItemLabelsVisible(true);
    renderer.setDefaultPositiveItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));

    var groups = new CategoryAxis();
    groups.setCategoryMargin(0.18);
    groups.setLowerMargin(0.01);
    groups.setUpperMargin(0.01);
    groups.setMaximumCategoryLabelWidthRatio(0.4f);
    var multiple = new NumberAxis();
    multiple.setRange(0, 1.15 * all.stream().mapToDouble(this::multiple).max().orElseThrow());
    multiple.setVisible(false);
    var plot = new CategoryPlot(bars, groups, multiple, renderer);
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setRangeGridlinesVisible(false);
    return Sheet.panel(heading, plot, groups, multiple);
  }

  private double multiple(Result result) {
    return result.transactionsPerSecond() / onDisk(result);
  }

  private double onDisk(Result result) {
    return all.stream()
        .filter(base -> base.configuration() == Configuration.STOCK_DISK)
        .filter(base -> base.asCase().equals(result.asCase()))
        .findFirst()
        .orElseThrow()
        .transactionsPerSecond();
  }

  private static Color colour(Configuration configuration) {
    return switch (configuration) {
      case STOCK_DISK -> new Color(0x999999);
      case STOCK_LOG_NVRAM -> new Color(0x56B4E9);
      case STOCK_ALL_NVRAM -> new Color(0x0072B2);
      case NVLOG_DISK -> new Color(0xE69F00);
      case NVLOG_DISK_EARLY -> new Color(0x009E73);
      case NVLOG -> Sheet.NVLOG;
    };
  }
}
