package io.nvlog.bench.plot;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.LegendItemSource;
import org.jfree.chart.axis.Axis;
import org.jfree.chart.block.RectangleConstraint;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.title.LegendTitle;
import org.jfree.chart.ui.HorizontalAlignment;
import org.jfree.chart.ui.RectangleInsets;

/**
 * One image in the report's style: a title, a legend, panels side by side, and the small print.
 *
 * @param smallPrint the lines that say what was measured on
 */
record Sheet(List<String> smallPrint, Path file) {
  static final Color NVLOG = new Color(0xD55E00);
  static final Color GRID = new Color(0xE6E6E6);
  static final Color INK = new Color(0x222222);
  static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
  static final BasicStroke HAIRLINE = new BasicStroke(1);

  private static final Color FAINT = new Color(0x666666);
  private static final int WIDTH = 960;
  private static final int PANEL_HEIGHT = 380;
  private static final int MARGIN = 14;
  private static final int TITLE_HEIGHT = 40;
  private static final int LEGEND_HEIGHT = 46;
  private static final int LINE_HEIGHT = 16;

  /** For screens with dense pixels. */
  private static final int SCALE = 2;

  /** Gives a plot its heading and the common look. */
  static JFreeChart panel(String heading, Plot plot, Axis... axes) {
    for (Axis axis : axes) {
      axis.setLabelFont(TEXT);
      axis.setTickLabelFont(TEXT);
      axis.setLabelPaint(INK);
      axis.setTickLabelPaint(INK);
      axis.setAxisLineVisible(false);
      axis.setTickMarksVisible(false);
    }
    plot.setBackgroundPaint(Color.WHITE);
    plot.setOutlineVisible(false);
    var chart = new JFreeChart(heading, TEXT.deriveFont(Font.BOLD, 13f), plot, false);
    chart.setBackgroundPaint(Color.WHITE);
    chart.getTitle().setPaint(INK);
    chart.setPadding(new RectangleInsets(0, 0, 0, 12));
    return chart;
  }

  void write(String title, LegendItemSource series, List<JFreeChart> panels) throws IOException {
    int top = TITLE_HEIGHT + LEGEND_HEIGHT;
    int height = top + PANEL_HEIGHT + smallPrint.size() * LINE_HEIGHT + MARGIN;
    var image = new BufferedImage(WIDTH * SCALE, height * SCALE, BufferedImage.TYPE_INT_RGB);
    Graphics2D canvas = image.createGraphics();
    canvas.scale(SCALE, SCALE);
    canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    canvas.setRenderingHint(
        RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
    canvas.setColor(Color.WHITE);
    canvas.fillRect(0, 0, WIDTH, height);

    canvas.setColor(INK);
    canvas.setFont(TEXT.deriveFont(Font.BOLD, 17f));
    canvas.drawString(title, MARGIN, TITLE_HEIGHT - 12);
    drawLegend(canvas, series);
    double width = (WIDTH - 2.0 * MARGIN) / panels.size();
    for (int i = 0; i < panels.size(); i++) {
      panels
          .get(i)
          .draw(canvas, new Rectangle2D.Double(MARGIN + i * width, top, width, PANEL_HEIGHT));
    }
    canvas.setColor(FAINT);
    canvas.setFont(TEXT);
    for (int i = 0; i < smallPrint.size(); i++) {
      canvas.drawString(smallPrint.get(i), MARGIN, top + PANEL_HEIGHT + (i + 1) * LINE_HEIGHT);
    }
    canvas.dispose();
    ImageIO.write(image, "png", file.toFile());
  }

  private static void drawLegend(Graphics2D canvas, LegendItemSource series) {
    var legend = new LegendTitle(series);
    legend.setItemFont(TEXT);
    legend.setItemPaint(INK);
    legend.setItemLabelPadding(new RectangleInsets(2, 4, 2, 18));
    legend.setHorizontalAlignment(HorizontalAlignment.LEFT);
    int width = WIDTH - 2 * MARGIN;
    legend.arrange(canvas, new RectangleConstraint(width, LEGEND_HEIGHT));
    legend.draw(canvas, new Rectangle2D.Double(MARGIN, TITLE_HEIGHT, width, LEGEND_HEIGHT));
  }
}
