package io.nvlog.bench.report;

import io.nvlog.bench.support.BenchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The outcomes as Markdown, in named blocks. Another page can have the same blocks, and get them
 * refreshed:
 *
 * <pre>{@code
 * <!-- report: threads -->
 * ...
 * <!-- end -->
 * }</pre>
 */
final class WriteUp {
  private static final Pattern BLOCK =
      Pattern.compile(
          "<!-- report: ([a-z-]+) -->\\R(?:(?!<!-- report: ).)*?<!-- end -->", Pattern.DOTALL);

  private record Block(String title, String markdown) {}

  private final Map<String, Block> blocks = new LinkedHashMap<>();
  private final Map<Part, Outcome> outcomes;
  private final Folder folder;

  WriteUp(Map<Part, Outcome> outcomes, Folder folder) {
    this.outcomes = outcomes;
    this.folder = folder;
    blocks.put("goals", new Block("Goals", Goals.judge(outcomes.values()).markdown()));
    blocks.put("losses", new Block("Where nvlog loses", Losses.find(outcomes.values()).markdown()));
    outcomes.forEach((part, run) -> blocks.put(part.toString(), new Block(part.title(), of(run))));
  }

  /** Returns a part's table, with the conditions that it was measured under. */
  static String table(Outcome outcome) {
    return outcome.figures().section().markdown() + outcome.conditions() + "\n";
  }

  /** Refuses a page that could not be refreshed, before any time is spent on measuring. */
  static void requireBlocks(Path page) throws IOException {
    if (!Files.isRegularFile(page) || !BLOCK.matcher(Files.readString(page)).find()) {
      throw new BenchException(
          page + " is not a file with a block from '<!-- report: NAME -->' to '<!-- end -->'");
    }
  }

  /** Writes the whole report. */
  void save() throws IOException {
    var page = new StringBuilder("# nvlog's benchmark report\n");
    blocks.forEach(
        (name, block) ->
            page.append("\n## " + block.title() + "\n\n" + marked(name, block) + "\n"));
    Files.writeString(folder.markdown(), page);
  }

  /** Replaces those blocks of a page that there are outcomes for, and copies their plots to it. */
  void refresh(Path page) throws IOException {
    String refreshed =
        BLOCK
            .matcher(Files.readString(page))
            .replaceAll(
                old -> {
                  Block block = blocks.get(old.group(1));
                  return Matcher.quoteReplacement(
                      block == null ? old.group() : marked(old.group(1), block));
                });
    for (Part part : outcomes.keySet()) {
      Path plot = folder.plot(part);
      if (Files.exists(plot)) {
        Path plots = Files.createDirectories(page.resolveSibling(Folder.PLOTS));
        Files.copy(plot, plots.resolve(plot.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    Files.writeString(page, refreshed);
  }

  private String of(Outcome outcome) {
    Path plot = folder.plot(outcome.part());
    String image =
        "![%s](%s/%s)\n\n".formatted(outcome.part().title(), Folder.PLOTS, plot.getFileName());
    return (Files.exists(plot) ? image : "") + table(outcome);
  }

  private static String marked(String name, Block block) {
    return "<!-- report: " + name + " -->\n\n" + block.markdown() + "\n<!-- end -->";
  }
}
