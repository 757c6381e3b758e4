package io.nvlog.bench.oltp.tatp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.nvlog.bench.oltp.Specimen;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TatpTest {
  private static final int SUBSCRIBERS = 200;
  private static final Tatp WRITES = new Tatp(SUBSCRIBERS, 0);
  private static Specimen database;

  @BeforeAll
  static void runTwoMixes() throws SQLException {
    database = new Specimen(WRITES);
    database.run(new Tatp(SUBSCRIBERS, 80), 200);
    database.run(WRITES, 200);
  }

  @AfterAll
  static void close() throws SQLException {
    database.close();
  }

  @Test
  void anIntactRegisterPasses() throws SQLException {
    assertThat(database.auditAfter("")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE subscriber SET bit_1 = 2 WHERE s_id = 7            | wrong bit_1
          UPDATE subscriber SET vlr_location = 0 WHERE s_id = 7     | wrong location
          UPDATE special_facility SET data_a = 256 WHERE s_id = 7   | wrong special facilities
          DELETE FROM access_info WHERE s_id = 7                    | wrong access rows
          """)
  void damageIsFound(String damage, String complaint) throws SQLException {
    assertThat(database.auditAfter(damage))
        .singleElement()
        .asString()
        .endsWith(complaint + ": 1, from number 7");
  }

  @Test
  void aMissingSubscriberIsFound() throws SQLException {
    String damage =
        """
        DELETE FROM call_forwarding WHERE s_id = 7; DELETE FROM special_facility WHERE s_id = 7;
        DELETE FROM access_info WHERE s_id = 7; DELETE FROM subscriber WHERE s_id = 7;
        """;
    assertThat(database.auditAfter(damage))
        .contains(
            "subscribers are missing or have a wrong location: 1, from number 7",
            "subscribers have wrong special facilities: 1, from number 7");
  }

  @Test
  void aLocationThatIsBackAtItsLoadedValueIsALostUpdate() throws SQLException {
    var move =
        (Request.UpdateLocation)
            Request.numbered(acknowledged(Request.UpdateLocation.class), WRITES);
    int id = move.subscriber();
    assertThat(
            database.auditAfter(
                "UPDATE subscriber SET vlr_location = %d WHERE s_id = %d"
                    .formatted(Subscriber.initial(id).location(), id)))
        .containsExactly("subscribers are missing or have a wrong location: 1, from number " + id);
  }

  @ParameterizedTest
  @ValueSource(classes = {Request.InsertCallForwarding.class, Request.DeleteCallForwarding.class})
  void aLostOrUnacknowledgedChangeOfForwardingIsFound(Class<?> kind) throws SQLException {
    int neverRun =
        IntStream.iterate(database.nextNumber(), number -> number + 1)
            .filter(number -> kind.isInstance(Request.numbered(number, WRITES)))
            .findFirst()
            .orElseThrow();
    for (int number : List.of(neverRun, acknowledged(kind))) {
      assertThat(database.auditFlipping(number))
          .singleElement()
          .asString()
          .contains("wrong call forwardings: 1,");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 80, 40, 0})
  void theMixKeepsItsProportions(int readPercent) {
    var mix = new Tatp(SUBSCRIBERS, readPercent);
    Map<Class<?>, Long> counts =
        IntStream.range(0, 50_000)
            .mapToObj(number -> Request.numbered(number, mix))
            .collect(Collectors.groupingBy(Object::getClass, Collectors.counting()));
    double reads = readPercent / 80.0;
    double writes = (100 - readPercent) / 20.0;
    Map.<Class<?>, Double>of(
            Request.GetSubscriberData.class, 35 * reads,
            Request.GetNewDestination.class, 10 * reads,
            Request.GetAccessData.class, 35 * reads,
            Request.UpdateSubscriberData.class, 2 * writes,
            Request.UpdateLocation.class, 14 * writes,
            Request.InsertCallForwarding.class, 2 * writes,
            Request.DeleteCallForwarding.class, 2 * writes)
        .forEach(
            (kind, percent) ->
                assertThat((double) counts.getOrDefault(kind, 0L) / 500)
                    .as(kind.getSimpleName())
                    .isCloseTo(percent, within(0.6)));
  }

  @Test
  void theLoadHasTheSpecifiedRowsForEachSubscriber() {
    List<Subscriber> all = IntStream.rangeClosed(1, 10_000).mapToObj(Subscriber::initial).toList();
    List<Subscriber.Facility> facilities =
        all.stream().flatMap(one -> one.facilities().stream()).toList();
    assertThat(all.stream().mapToInt(one -> one.accessTypes().size()).sum())
        .isCloseTo(25_000, within(400));
    assertThat(facilities.size()).isCloseTo(25_000, within(400));
    assertThat(facilities.stream().mapToInt(one -> one.starts().size()).sum())
        .isCloseTo(37_500, within(800));
  }

  private static int acknowledged(Class<?> kind) {
    return database.acknowledged().stream()
        .filter(number -> kind.isInstance(Request.numbered(number, WRITES)))
        .findFirst()
        .orElseThrow();
  }
}
