package io.nvlog.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that were compiled against the release go on working when only the jars change. */
final class ProgramsTest {
  @TempDir Path folder;

  @Test
  void aTourOfTheLibrarySeesWhatItSawOnTheRelease(@TempDir Path other) throws Exception {
    assertThat(Jars.TODAY.run(folder, "Tour", folder))
        .containsExactlyElementsOf(Jars.RELEASE.run(other, "Tour", other))
        .endsWith("The end");
  }

  @ParameterizedTest
  @CsvSource({"FILE, crashed", "PAGE_CACHE, crashed", "PAGE_CACHE, closed"})
  void aDerbyDatabaseKeepsItsCommitsAndItsSettings(String medium, String ending) throws Exception {
    String url = "jdbc:derby:orders";
    String settings = ";create=true;nvlog=ring;nvlogCapacity=8m;nvlogDrainLag=3600s;nvlogMedium=";
    String ring = "on " + medium + " " + (8 << 20);
    String undrained = "the ring alone has commits: true";

    assertThat(Jars.RELEASE.run(folder, "Orders", url + settings + medium, ending))
        .containsExactly("0 orders come to 0", ring, undrained);
    assertThat(Jars.TODAY.run(folder, "Orders", url, "crashed"))
        .containsExactly("200 orders come to 600", ring, undrained);
    assertThat(Jars.TODAY.run(folder, "Orders", url, "crashed"))
        .startsWith("400 orders come to 1200");
  }
}
