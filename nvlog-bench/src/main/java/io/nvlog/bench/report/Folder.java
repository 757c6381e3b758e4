package io.nvlog.bench.report;

import com.google.gson.JsonParseException;
import io.nvlog.bench.support.BenchException;
import io.nvlog.bench.support.FullBuild;
import io.nvlog.bench.support.Study;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;

/** The output folder: a JSON file for each part that has been run, and the plots made from them. */
final class Folder {
  static final String PLOTS = "plots";

  private final Path path;

  Folder(Path path) {
    try {
      this.path = Files.createDirectories(path);
    } catch (IOException e) {
      throw new BenchException("cannot create the folder " + path + ": " + e);
    }
    if (!Files.isWritable(path)) {
      throw new BenchException(path + " is not a folder that this user can write to");
    }
  }

  /** Replaces the part's earlier outcome, all at once. */
  void save(Outcome outcome) throws IOException {
    Path draft = draft(outcome.part());
    Files.writeString(draft, Study.JSON.toJson(outcome) + "\n");
    Files.move(draft, json(outcome.part()), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Returns the latest outcome of every part that has one. */
  Map<Part, Outcome> load() throws IOException {
    var outcomes = new EnumMap<Part, Outcome>(Part.class);
    for (Part part : Part.values()) {
      if (Files.exists(json(part))) {
        outcomes.put(part, load(part));
      }
    }
    return outcomes;
  }

  private Outcome load(Part part) throws IOException {
    String problem = "it is not this version's result for this part";
    try {
      Outcome outcome = Study.JSON.fromJson(Files.readString(json(part)), Outcome.class);
      if (outcome != null
          && outcome.part() == part
          && outcome.commands() != null // which a result of 0.1.0 lacks
          && outcome.figures() != null) {
        return outcome;
      }
    } catch (JsonParseException e) {
      problem = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    }
    throw new BenchException(
        "cannot read %s (%s); delete it, or run its part again".formatted(json(part), problem));
  }

  /** Draws the plots, or says why it cannot: the tables do not need them. */
  void plot(Collection<Outcome> outcomes) throws IOException {
    try {
      Plotter plotter =
          Class.forName("io.nvlog.bench.plot.Plots")
              .asSubclass(Plotter.class)
              .getConstructor()
              .newInstance();
      Files.createDirectories(path.resolve(PLOTS));
      for (Outcome outcome : outcomes) {
        plotter.draw(outcome, plot(outcome.part()));
      }
    } catch (ReflectiveOperationException _) {
      System.err.println("No plots: " + FullBuild.MISSING + ".");
    } catch (LinkageError | InternalError e) {
      System.err.println("No plots: they need AWT, fontconfig and a font. " + e);
    }
  }

  Path plot(Part part) {
    return path.resolve(PLOTS).resolve(part + ".png");
  }

  void delete(Part part) throws IOException {
    Files.deleteIfExists(json(part));
  }

  /** Returns a file for the part's work in progress. */
  Path draft(Part part) {
    return path.resolve(part + ".json.tmp");
  }

  Path markdown() {
    return path.resolve("report.md");
  }

  private Path json(Part part) {
    return path.resolve(part + ".json");
  }
}
