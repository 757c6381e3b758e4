package io.nvlog.bench.support;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that measures something. The report is made of such commands. */
public abstract class Study implements Callable<Integer> {
  /** Reads and writes {@link Figures}. */
  public static final Gson JSON =
      new GsonBuilder()
          .setPrettyPrinting()
          .disableHtmlEscaping()
          .serializeSpecialFloatingPointValues()
          .create();

  @Option(names = "--json", paramLabel = "FILE", description = "Also writes the figures to a file.")
  private @Nullable Path json;

  /** Runs the measurements, and adds what they found. */
  protected abstract void measure(Figures figures) throws Exception;

  @Override
  public final Integer call() throws Exception {
    if (json != null) {
      Scratch.in(json.toAbsolutePath().resolveSibling(""), 0).close(); // fails before the work
    }
    var figures = new Figures();
    measure(figures);
    System.out.print("\n" + figures.tables());
    figures.notes().forEach(System.out::println);
    System.out.println(Machine.describe());
    if (json != null) {
      Files.writeString(json, JSON.toJson(figures) + "\n");
    }
    return 0;
  }
}
