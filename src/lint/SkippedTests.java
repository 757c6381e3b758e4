import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedSet;
import java.util.TreeSet;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * Names each skipped test and its reason, where Surefire prints only how many there were.
 *
 * <p>Usage: {@code java SkippedTests.java SUREFIRE_REPORTS_FOLDER}
 */
final class SkippedTests {
  private SkippedTests() {}

  public static void main(String[] args)
      throws IOException, ParserConfigurationException, SAXException {
    Path folder = Path.of(args[0]);
    if (!Files.isDirectory(folder)) {
      return;
    }
    var parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
    SortedSet<String> lines = new TreeSet<>();
    try (DirectoryStream<Path> reports = Files.newDirectoryStream(folder, "TEST-*.xml")) {
      for (Path report : reports) {
        NodeList skips = parser.parse(report.toFile()).getElementsByTagName("skipped");
        for (int i = 0; i < skips.getLength(); i++) {
          lines.add(describe((Element) skips.item(i)));
        }
      }
    }
    lines.forEach(System.out::println);
  }

  private static String describe(Element skip) {
    Element test = (Element) skip.getParentNode();
    String reason =
        skip.hasAttribute("message") ? skip.getAttribute("message") : skip.getTextContent();
    return "Skipped %s.%s: %s"
        .formatted(
            test.getAttribute("classname"),
            test.getAttribute("name"),
            reason.lines().findFirst().orElse("").replaceFirst("^.*Assumption failed: ", ""));
  }
}
