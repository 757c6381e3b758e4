<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nvlog</groupId>
    <artifactId>nvlog-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>nvlog-acceptance</artifactId>
  <name>nvlog-acceptance</name>
  <description>Uses nvlog as its users do: the manual's snippets, the examples and the Raft store.</description>
  <!-- Nothing to package. The profile below binds the few steps that there are. -->
  <packaging>pom</packaging>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <profiles>
    <!-- Each of these switches off the last profile, and with it all the work of this module. -->
    <profile>
      <id>quick</id>
    </profile>
    <profile>
      <id>demo</id>
    </profile>
    <profile>
      <id>tests-not-run</id>
      <activation>
        <property>
          <name>skipTests</name>
          <value>true</value>
        </property>
      </activation>
    </profile>
    <profile>
      <id>tests-not-compiled</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
          <value>true</value>
        </property>
      </activation>
    </profile>

    <profile>
      <id>acceptance</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>

      <!-- Also what only the projects need, so that it is downloaded once and not after each clean. -->
      <dependencies>
        <dependency>
          <groupId>io.nvlog</groupId>
          <artifactId>nvlog-core</artifactId>
        </dependency>
        <dependency>
          <groupId>io.nvlog</groupId>
          <artifactId>nvlog-derby</artifactId>
        </dependency>
        <dependency>
          <groupId>io.microraft</groupId>
          <artifactId>microraft</artifactId>
          <version>0.9</version>
        </dependency>
        <dependency>
          <groupId>io.nvlog</groupId>
          <artifactId>nvlog-core</artifactId>
          <type>test-jar</type>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
          <version>1.7.36</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.commonmark</groupId>
          <artifactId>commonmark</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>

      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <!-- The projects' poms stand alone, so the parent's compiler checks are run here. -->
                <id>default-compile</id>
                <phase>compile</phase>
                <goals>
                  <goal>compile</goal>
                </goals>
                <configuration>
                  <compileSourceRoots>
                    <root>${project.basedir}/../examples</root>
                    <root>${project.basedir}/../raft</root>
                  </compileSourceRoots>
                  <includes>
                    <include>**/src/main/java/io/**/*.java</include>
                  </includes>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <phase>test-compile</phase>
                <goals>
                  <goal>testCompile</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>default-test</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <forkCount>1</forkCount>
                  <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
                  <systemPropertyVariables>
                    <nvlog.version>${project.version}</nvlog.version>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-invoker-plugin</artifactId>
            <version>3.9.1</version>
            <executions>
              <execution>
                <!-- Installs the jars in a private repository, and builds copies of the projects. -->
                <id>build-the-projects</id>
                <goals>
                  <goal>install</goal>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
                  <scope>test</scope>
                  <settingsFile>${project.basedir}/settings.xml</settingsFile>
                  <mergeUserSettings>true</mergeUserSettings>
                  <projectsDirectory>${project.basedir}/..</projectsDirectory>
                  <pomIncludes>
                    <pomInclude>examples/pom.xml</pomInclude>
                  </pomIncludes>
                  <cloneProjectsTo>${project.build.directory}/projects</cloneProjectsTo>
                  <goals>
                    <goal>--threads=2</goal>
                    <goal>verify</goal>
                  </goals>
                  <properties>
                    <aether.offline.protocols>file</aether.offline.protocols>
                  </properties>
                  <environmentVariables>
                    <!-- Some thirty JVMs start, and none lives long enough to gain from more. -->
                    <JAVA_TOOL_OPTIONS>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</JAVA_TOOL_OPTIONS>
                  </environmentVariables>
                  <failIfNoProjects>true</failIfNoProjects>
                  <streamLogsOnFailures>true</streamLogsOnFailures>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
