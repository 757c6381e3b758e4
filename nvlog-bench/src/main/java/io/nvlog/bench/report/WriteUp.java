package io.nvlog.bench.report;

import io.nvlog.bench.support.BenchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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

  private final Map<String, String> blocks = new HashMap<>();
  private final Map<Part, Outcome> outcomes;
  private final Folder folder;

  WriteUp(Folder folder) throws IOException {
    this.folder = folder;
    outcomes = folder.load();
    outcomes.forEach((part, outcome) -> blocks.put(part.toString(), block(outcome)));
    blocks.put("goals", Goals.judge(outcomes.values()).markdown());
    var published = new EnumMap<>(outcomes);
    // With fewer parts, the list would leave out losses that the same page shows.
    if (published.keySet().containsAll(EnumSet.range(Part.FILE, Part.TRANSACTIONS))) {
      published.keySet().retainAll(Part.published());
      blocks.put("losses", Summaries.losses(published.values()).toString());
    }
    Summaries.headlines(true, outcomes).ifPresent(it -> blocks.put("on-disk", it.toString()));
    Summaries.headlines(false, outcomes).ifPresent(it -> blocks.put("in-memory", it.toString()));
  }

  /** Finds the pages that have blocks, before any time is spent on measuring. */
  static List<Path> pages(List<Path> filesAndFolders) throws IOException {
    var pages = new ArrayList<Path>();
    for (Path given : filesAndFolders) {
      int before = pages.size();
      try (Stream<Path> files = Files.isDirectory(given) ? Files.list(given) : Stream.of(given)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          boolean isPage = file.equals(given) || file.toString().endsWith(".md");
          if (isPage && BLOCK.matcher(Files.readString(file)).find()) {
            pages.add(file);
          }
        }
      }
      if (pages.size() == before) {
        throw new BenchException(
            given + " has no block from '<!-- report: NAME -->' to '<!-- end -->'");
      }
    }
    return pages;
  }

  /** Writes the whole report, which also has each command's own tables, and refreshes pages. */
  void save(List<Path> pages) throws IOException {
    var report = new StringBuilder("# nvlog's benchmark report\n\n## Goals\n\n");
    report.append(blocks.get("goals"));
    report.append("\n## Where nvlog loses\n\n").append(Summaries.losses(outcomes.values()));
    for (Outcome outcome : outcomes.values()) {
      report.append("\n## " + outcome.part().title() + "\n\n" + block(outcome));
      if (!outcome.figures().series().isEmpty()) {
        report.append('\n').append(outcome.figures().tables());
      }
    }
    Files.writeString(folder.markdown(), report);
    for (Path page : pages) {
      refresh(page);
    }
  }

  /** Replaces those blocks of a page that there are outcomes for, and copies their plots to it. */
  private void refresh(Path page) throws IOException {
    String refreshed =
        BLOCK
            .matcher(Files.readString(page))
            .replaceAll(
                old -> {
                  String block = blocks.get(old.group(1));
                  return Matcher.quoteReplacement(
                      block == null ? old.group() : marked(old.group(1), block));
                });
    for (Part part : outcomes.keySet()) {
      Path plot = folder.plot(part);
      if (Files.exists(plot) && refreshed.contains(image(part))) {
        Path plots = Files.createDirectories(page.resolveSibling(Folder.PLOTS));
        Files.copy(plot, plots.resolve(plot.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    Files.writeString(page, refreshed);
  }

  private String block(Outcome outcome) {
    Part part = outcome.part();
    return (Files.exists(folder.plot(part)) ? image(part) + "\n\n" : "") + outcome.markdown();
  }

  private static String image(Part part) {
    return "![%s](%s/%s.png)".formatted(part.title(), Folder.PLOTS, part);
  }

  private static String marked(String name, String block) {
    return "<!-- report: " + name + " -->\n\n" + block + "\n<!-- end -->";
  }
}
