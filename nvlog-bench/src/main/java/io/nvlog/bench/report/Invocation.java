package io.nvlog.bench.report;

import io.nvlog.Medium;
import io.nvlog.bench.Main;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.support.ChildJvm;
import io.nvlog.bench.support.Figures;
import io.nvlog.bench.support.Study;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** One of a part's command lines, with those options of the report that apply to its command. */
final class Invocation {
  private static final Map<String, String> QUICK =
      Map.of(
          "append", "--turns=4",
          "file", "--turns=4",
          "transaction", "--turns=4",
          "recovery", "--mib=20 --rounds=1",
          "archive", "--rounds=1",
          "oltp", "--scale=0.05 --warm-up-millis=2000 --rounds=3 --millis=80",
          "readers", "--turns=2 --millis=200",
          "backup", "--mebibytes=64 --turns=1");

  private final List<String> words;
  private final List<String> folders = new ArrayList<>();

  /** Takes the report's own command, after it has been parsed. */
  Invocation(String line, CommandSpec report, Medium pmem, boolean quick) {
    String nvlog = Contender.nvlog(pmem).name().toLowerCase(Locale.ROOT);
    words = new ArrayList<>(List.of(line.replace("=PMEM", "=" + nvlog).split(" ", -1)));
    if (quick && QUICK.containsKey(name())) {
      override(List.of(QUICK.get(name()).split(" ", -1)));
    }
    CommandSpec command =
        Objects.requireNonNull(report.parent().subcommands().get(name())).getCommandSpec();
    // An option of the same name can mean something else, so whole mixins are matched.
    report
        .mixins()
        .forEach(
            (name, mixin) -> {
              if (command.mixins().containsKey(name)) {
                mixin.options().forEach(option -> passOn(report.findOption(option.longestName())));
              }
            });
  }

  /** Returns the command line without its folders, which mean nothing on another machine. */
  @Override
  public String toString() {
    return String.join(" ", words);
  }

  /** Runs it in a JVM of its own, so that no command inherits another's compiled code. */
  Figures run(Path json) throws IOException, InterruptedException {
    var arguments = new ArrayList<>(words);
    arguments.addAll(folders);
    arguments.add("--json=" + json);
    List<String> heap = name().equals("backup") ? List.of("-Xmx64m") : List.of();
    try (var child = ChildJvm.start(Main.class, heap, arguments)) {
      System.out.println(child.result());
      return Study.JSON.fromJson(Files.readString(json), Figures.class);
    } finally {
      Files.deleteIfExists(json);
    }
  }

  private String name() {
    return words.getFirst();
  }

  private void passOn(OptionSpec option) {
    List<String> given =
        option.originalStringValues().stream().map(it -> option.longestName() + "=" + it).toList();
    if (option.paramLabel().equals("DIR")) {
      folders.addAll(given);
    } else {
      override(given);
    }
  }

  private void override(List<String> options) {
    for (String option : options) {
      words.removeIf(word -> word.startsWith(option.substring(0, option.indexOf('=') + 1)));
    }
    words.addAll(options);
  }
}
