package io.nvlog.bench.oltp.tatp;

import io.nvlog.bench.oltp.Dice;
import io.nvlog.bench.oltp.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Creates and fills the four tables. */
final class Loader {
  private static final String TABLES =
      """
      CREATE TABLE subscriber (s_id INT NOT NULL, sub_nbr VARCHAR(15) NOT NULL, %s, %s, %s,
        msc_location BIGINT, vlr_location BIGINT);
      CREATE TABLE access_info (s_id INT NOT NULL, ai_type SMALLINT NOT NULL,
        data1 SMALLINT, data2 SMALLINT, data3 CHAR(3), data4 CHAR(5));
      CREATE TABLE special_facility (s_id INT NOT NULL, sf_type SMALLINT NOT NULL,
        is_active SMALLINT NOT NULL, error_cntrl SMALLINT, data_a SMALLINT, data_b CHAR(5));
      CREATE TABLE call_forwarding (s_id INT NOT NULL, sf_type SMALLINT NOT NULL,
        start_time SMALLINT NOT NULL, end_time SMALLINT, numberx VARCHAR(15));
      """
          .formatted(tenColumns("bit"), tenColumns("hex"), tenColumns("byte2"));

  private static final String KEYS =
      """
      ALTER TABLE subscriber ADD PRIMARY KEY (s_id);
      ALTER TABLE subscriber ADD UNIQUE (sub_nbr);
      ALTER TABLE access_info ADD PRIMARY KEY (s_id, ai_type);
      ALTER TABLE special_facility ADD PRIMARY KEY (s_id, sf_type);
      ALTER TABLE call_forwarding ADD PRIMARY KEY (s_id, sf_type, start_time);
      ALTER TABLE access_info ADD FOREIGN KEY (s_id) REFERENCES subscriber;
      ALTER TABLE special_facility ADD FOREIGN KEY (s_id) REFERENCES subscriber;
      ALTER TABLE call_forwarding ADD FOREIGN KEY (s_id, sf_type) REFERENCES special_facility;
      """;

  private final Dice dice = new Dice(Long.MIN_VALUE);
  private final Sql subscribers;
  private final Sql accesses;
  private final Sql facilities;
  private final Sql forwardings;

  private Loader(Connection connection) throws SQLException {
    subscribers = Sql.insert(connection, "subscriber", 34);
    accesses = Sql.insert(connection, "access_info", 6);
    facilities = Sql.insert(connection, "special_facility", 6);
    forwardings = Sql.insert(connection, "call_forwarding", 5);
  }

  static void load(Connection connection, int population) throws SQLException {
    Sql.runScript(connection, TABLES);
    var loader = new Loader(connection);
    for (int id : loader.dice.permutation(population)) {
      loader.insert(id, Subscriber.initial(id));
    }
    Sql.runScript(connection, KEYS);
    connection.commit();
  }

  private void insert(int id, Subscriber subscriber) throws SQLException {
    var row = new ArrayList<Object>(List.of(id, Subscriber.number(id), subscriber.bit()));
    addRandom(row, 9, 1);
    addRandom(row, 10, 15);
    addRandom(row, 10, 255);
    row.add(dice.unsignedInt());
    row.add(subscriber.location());
    subscribers.changeOne(row.toArray());
    for (int type : subscriber.accessTypes()) {
      accesses.changeOne(id, type, aByte(), aByte(), dice.letters(3, 3), dice.letters(5, 5));
    }
    for (Subscriber.Facility facility : subscriber.facilities()) {
      int type = facility.type();
      int active = dice.percent(85) ? 1 : 0;
      facilities.changeOne(id, type, active, aByte(), facility.data(), dice.letters(5, 5));
      for (int start : facility.starts()) {
        int end = start + dice.between(1, Request.HOURS_IN_PERIOD);
        forwardings.changeOne(id, type, start, end, dice.digits(15));
      }
    }
  }

  private void addRandom(List<Object> row, int columns, int largest) {
    for (int i = 0; i < columns; i++) {
      row.add(dice.between(0, largest));
    }
  }

  private int aByte() {
    return dice.between(0, 255);
  }

  private static String tenColumns(String name) {
    return IntStream.rangeClosed(1, 10)
        .mapToObj(i -> name + "_" + i + " SMALLINT")
        .collect(Collectors.joining(", "));
  }
}
