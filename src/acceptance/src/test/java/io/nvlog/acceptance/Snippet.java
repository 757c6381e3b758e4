package io.nvlog.acceptance;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * A block of Java in a Markdown page: statements, or else members of a class.
 *
 * @param line the line of the page on which the block's fence opens
 */
record Snippet(String page, int line, String code) {
  static final Path ROOT = Path.of("../..");

  private static final Pattern IMPORT = Pattern.compile("(?m)^import [^;]+;");
  private static final String USUAL_IMPORTS =
      "import module java.base; import static java.nio.charset.StandardCharsets.UTF_8;"
          + " import java.sql.Connection; import javax.sql.DataSource;"
          + Stream.of("", ".derby", ".engine", ".error", ".raft")
              .map(" import io.nvlog%s.*;"::formatted)
              .collect(Collectors.joining())
          + Stream.of("", ".persistence", ".statemachine", ".transport")
              .map(" import io.microraft%s.*;"::formatted)
              .collect(Collectors.joining());

  static List<Snippet> allIn(String page) throws IOException {
    return allIn(page, Files.readString(ROOT.resolve(page)));
  }

  static List<Snippet> allIn(String page, String markdown) {
    List<Snippet> found = new ArrayList<>();
    Parser.builder()
        .includeSourceSpans(IncludeSourceSpans.BLOCKS)
        .build()
        .parse(markdown)
        .accept(
            new AbstractVisitor() {
              @Override
              public void visit(FencedCodeBlock block) {
                if (block.getInfo().matches("(?i)java\\b.*")) {
                  int line = block.getSourceSpans().getFirst().getLineIndex() + 1;
                  found.add(new Snippet(page, line, block.getLiteral()));
                }
              }
            });
    return found;
  }

  /**
   * Compiles this into a class {@code Example}, whose main method holds the statements.
   *
   * @param surroundings the superclass, which declares what the snippet leaves to the reader
   * @return the errors, each with its line in the page
   */
  List<String> compile(Class<?> surroundings, Path classes) throws IOException {
    var problems = new DiagnosticCollector<JavaFileObject>();
    JavaFileObject statements = source(surroundings, "void main() throws Exception {", "}");
    task(statements, problems, classes).parse();
    JavaFileObject source = errors(problems).isEmpty() ? statements : source(surroundings, "", "");
    problems = new DiagnosticCollector<>();
    task(source, problems, classes).call();
    return errors(problems);
  }

  private JavaFileObject source(Class<?> surroundings, String before, String after) {
    String imports =
        IMPORT.matcher(code).results().map(MatchResult::group).collect(Collectors.joining());
    return SimpleJavaFileObject.forSource(
        URI.create("string:///Example.java"),
        "%s %s class Example extends %s { %s%s%s%s }"
            .formatted(
                USUAL_IMPORTS,
                imports,
                surroundings.getName(),
                before,
                "\n".repeat(line),
                IMPORT.matcher(code).replaceAll(""),
                after));
  }

  private static JavacTask task(
      JavaFileObject source, DiagnosticCollector<JavaFileObject> problems, Path classes) {
    List<String> options = List.of("-proc:none", "-d", classes.toString());
    return (JavacTask)
        ToolProvider.getSystemJavaCompiler()
            .getTask(null, null, problems, options, null, List.of(source));
  }

  private List<String> errors(DiagnosticCollector<JavaFileObject> problems) {
    return problems.getDiagnostics().stream()
        .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
        .map(error -> page + ":" + error.getLineNumber() + ": " + error.getMessage(Locale.ROOT))
        .toList();
  }

  @Override
  public String toString() {
    return page + ":" + line;
  }
}
