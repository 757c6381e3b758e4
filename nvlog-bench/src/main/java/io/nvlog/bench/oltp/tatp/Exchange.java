package io.nvlog.bench.oltp.tatp;

import io.nvlog.bench.oltp.Sql;
import io.nvlog.bench.oltp.Workload;
import io.nvlog.bench.oltp.tatp.Request.DeleteCallForwarding;
import io.nvlog.bench.oltp.tatp.Request.GetAccessData;
import io.nvlog.bench.oltp.tatp.Request.GetNewDestination;
import io.nvlog.bench.oltp.tatp.Request.GetSubscriberData;
import io.nvlog.bench.oltp.tatp.Request.InsertCallForwarding;
import io.nvlog.bench.oltp.tatp.Request.UpdateLocation;
import io.nvlog.bench.oltp.tatp.Request.UpdateSubscriberData;
import java.sql.Connection;
import java.sql.SQLException;

/** Runs the seven transactions, at Derby's default of READ COMMITTED. */
final class Exchange implements Workload.Client {
  private static final String DUPLICATE_KEY = "23505";
  private static final String NO_PARENT_ROW = "23503";

  private final Connection connection;
  private final Tatp mix;
  private final Sql subscriberData;
  private final Sql destinations;
  private final Sql accessData;
  private final Sql setBit;
  private final Sql setFacilityData;
  private final Sql setLocation;
  private final Sql idOfNumber;
  private final Sql facilityTypes;
  private final Sql insertForwarding;
  private final Sql deleteForwarding;

  Exchange(Connection connection, Tatp mix) throws SQLException {
    this.connection = connection;
    this.mix = mix;
    subscriberData = new Sql(connection, "SELECT * FROM subscriber WHERE s_id = ?");
    destinations =
        new Sql(
            connection,
            """
            SELECT cf.numberx FROM special_facility sf, call_forwarding cf
            WHERE sf.s_id = ? AND sf.sf_type = ? AND sf.is_active = 1
              AND cf.s_id = sf.s_id AND cf.sf_type = sf.sf_type
              AND cf.start_time <= ? AND ? < cf.end_time
            """);
    accessData =
        new Sql(
            connection,
            "SELECT data1, data2, data3, data4 FROM access_info WHERE s_id = ? AND ai_type = ?");
    setBit = new Sql(connection, "UPDATE subscriber SET bit_1 = ? WHERE s_id = ?");
    setFacilityData =
        new Sql(
            connection, "UPDATE special_facility SET data_a = ? WHERE s_id = ? AND sf_type = ?");
    setLocation = new Sql(connection, "UPDATE subscriber SET vlr_location = ? WHERE sub_nbr = ?");
    idOfNumber = new Sql(connection, "SELECT s_id FROM subscriber WHERE sub_nbr = ?");
    facilityTypes = new Sql(connection, "SELECT sf_type FROM special_facility WHERE s_id = ?");
    insertForwarding = Sql.insert(connection, "call_forwarding", 5);
    deleteForwarding =
        new Sql(
            connection,
            "DELETE FROM call_forwarding WHERE s_id = ? AND sf_type = ? AND start_time = ?");
  }

  @Override
  public boolean execute(int number) throws SQLException {
    boolean changed = false;
    switch (Request.numbered(number, mix)) {
      case GetSubscriberData(int id) -> subscriberData.one(Sql::columns, id);
      case GetNewDestination(int id, int type, int start, int end) ->
          destinations.all(Sql::columns, id, type, start, end);
      case GetAccessData(int id, int type) -> accessData.all(Sql::columns, id, type);
      case UpdateSubscriberData(int id, int type, int bit, int data) -> {
        setBit.changeOne(bit, id);
        setFacilityData.change(data, id, type);
        changed = true;
      }
      case UpdateLocation(int id, long location) -> {
        setLocation.changeOne(location, Subscriber.number(id));
        changed = true;
      }
      case InsertCallForwarding request -> {
        if (!insert(request)) {
          connection.rollback();
          return false;
        }
        changed = true;
      }
      case DeleteCallForwarding(int id, int type, int start) ->
          changed = deleteForwarding.change(lookUp(id), type, start) > 0;
    }
    connection.commit();
    return changed;
  }

  /** The type is drawn blindly, so 5 in 8 have their facility, and half of those a free period. */
  private boolean insert(InsertCallForwarding request) throws SQLException {
    int id = lookUp(request.subscriber());
    facilityTypes.all(Sql::columns, id);
    try {
      insertForwarding.changeOne(
          id, request.type(), request.start(), request.end(), request.target());
      return true;
    } catch (SQLException e) {
      if (DUPLICATE_KEY.equals(e.getSQLState()) || NO_PARENT_ROW.equals(e.getSQLState())) {
        return false;
      }
      throw e;
    }
  }

  /** These transactions know their subscriber only by telephone number. */
  private int lookUp(int id) throws SQLException {
    return idOfNumber.one(row -> row.getInt(1), Subscriber.number(id));
  }
}
