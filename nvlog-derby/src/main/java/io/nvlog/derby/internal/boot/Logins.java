package io.nvlog.derby.internal.boot;

import io.nvlog.derby.internal.database.Refusals;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.derby.iapi.jdbc.AuthenticationService;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.sql.dictionary.DataDictionary;
import org.apache.derby.iapi.util.IdUtil;
import org.apache.derby.impl.db.BasicDatabase;
import org.apache.derby.shared.common.error.StandardException;
import org.apache.derby.shared.common.reference.Attribute;
import org.jspecify.annotations.Nullable;

/**
 * Lets only a database's owner change its settings, and gives connections their warnings.
 *
 * <p>Derby boots a database before it can check a login, since the users are in the database. So a
 * boot whose URL would change the settings is left unsettled. The first login that succeeds settles
 * it, with that login's own URL.
 */
public final class Logins {
  /** On the module path, it takes two exports that the log itself does without. */
  private static final List<String> NEEDED_PACKAGES =
      List.of("org.apache.derby.iapi.jdbc", "org.apache.derby.iapi.sql.dictionary");

  private static final boolean CAN_WATCH =
      NEEDED_PACKAGES.stream()
          .allMatch(
              name -> BasicDatabase.class.getModule().isExported(name, Logins.class.getModule()));

  private final BasicDatabase database;
  private final String name;
  private final AuthenticationService authentication;
  private final @Nullable RingBoot boot;
  private final IgnoredSettings ignored;

  /** The boot is null for a database that Derby's own log module runs. */
  public Logins(
      BasicDatabase database,
      String name,
      AuthenticationService authentication,
      @Nullable RingBoot boot) {
    this.database = database;
    this.name = name;
    this.authentication = authentication;
    this.boot = boot;
    ignored = new IgnoredSettings(name, boot);
  }

  /** At the end of the boot: settles it, unless that has to wait for a login. */
  public void booted(boolean created, Properties url) throws StandardException {
    if (boot != null) {
      settleIfPossible(boot, created, url);
    }
    ignored.in(new Properties()); // for derby.log, even where no connection can be warned
  }

  private void settleIfPossible(RingBoot boot, boolean created, Properties url)
      throws StandardException {
    // Derby deletes a restored database if its boot fails. The second boot of an upgrade has no
    // login after it, but the first had.
    if (CAN_WATCH && Replaced.isRestore(url) && !isSet(url, Attribute.UPGRADE_ATTR)) {
      return;
    }
    BootRequest request = boot.requestOf(url);
    if (created || !checksLogins()) { // Derby has checked who may create a database
      boot.settle(request);
    } else if (!request.changesSettings()) {
      boot.settle(request.asStored());
    } else if (!CAN_WATCH) {
      throw Refusals.refused(
          "To check that the owner is changing the settings, the module io.nvlog.derby needs --add-exports of %s."
              .formatted(String.join(" and ", NEEDED_PACKAGES)));
    }
  }

  /** Returns what checks the login of a new connection. */
  public AuthenticationService forConnection() {
    if (!CAN_WATCH) {
      return authentication;
    }
    // Derby skips its checks of the owner where it knows the service by its class as the one that
    // lets everybody in. So that one is wrapped only when it has to be.
    boolean mustWatch = boot != null && !(boot.isSettled() && boot.warnings().isEmpty());
    boolean wrappingShows = !checksLogins() && database.getDataDictionary().usesSqlAuthorization();
    return wrappingShows && !mustWatch ? authentication : new Watched();
  }

  private boolean checksLogins() {
    return !((Object) authentication)
        .getClass()
        .getSimpleName()
        .equals("NoneAuthenticationServiceImpl");
  }

  private void settle(RingBoot unsettled, Properties url) throws SQLException {
    try {
      BootRequest request = unsettled.requestOf(url);
      String user = IdUtil.getUserAuthorizationId(IdUtil.getUserNameFromURLProps(url));
      if (mayChangeSettings(user)) {
        unsettled.settle(request);
      } else if (request.changesSettings()) {
        throw Refusals.asSqlException(Refusals.notTheOwner(user));
      } else {
        unsettled.settle(request.asStored());
      }
    } catch (StandardException refusal) {
      Monitor.logThrowable(refusal); // as Derby does with a failed boot
      throw Refusals.asFailedBoot(refusal, name);
    }
  }

  /** This is Derby's rule for encrypting a database: without SQL authorization, any user may. */
  private boolean mayChangeSettings(String user) {
    DataDictionary dictionary = database.getDataDictionary();
    return !checksLogins()
        || !dictionary.usesSqlAuthorization()
        || user.equals(dictionary.getAuthorizationDatabaseOwner());
  }

  private static boolean isSet(Properties url, String attribute) {
    return Boolean.parseBoolean(url.getProperty(attribute));
  }

  /** A service accepts a login and warns of something by throwing the warning. */
  private final class Watched implements AuthenticationService {
    @Override
    public boolean authenticate(String databaseName, Properties url) throws SQLException {
      List<SQLWarning> warnings = new ArrayList<>();
      try {
        if (!authentication.authenticate(databaseName, url)) {
          return false;
        }
      } catch (SQLWarning warning) {
        warnings.add(warning);
      }
      if (!isSet(url, Attribute.SHUTDOWN_ATTR) && !isSet(url, Attribute.DROP_ATTR)) {
        if (boot != null) {
          if (!boot.isSettled()) {
            settle(boot, url);
          }
          warnings.addAll(boot.warnings().take());
        }
        warnings.addAll(ignored.in(url));
      }
      if (warnings.isEmpty()) {
        return true;
      }
      warnings.stream().skip(1).forEach(warnings.getFirst()::setNextWarning);
      throw warnings.getFirst();
    }

    @Override
    public @Nullable String getSystemCredentialsDatabaseName() {
      return authentication.getSystemCredentialsDatabaseName();
    }
  }
}
