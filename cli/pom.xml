<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.accrete</groupId>
    <artifactId>accrete-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>accrete-cli</artifactId>

  <properties>
    <!-- Which of DuckDB's native libraries to unpack; the launcher needs only its own system's. -->
    <duckdb.natives>*</duckdb.natives>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.accrete</groupId>
      <artifactId>accrete-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.accrete</groupId>
      <artifactId>accrete-duckdb</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.accrete</groupId>
      <artifactId>accrete-airflow</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.accrete</groupId>
      <artifactId>accrete-catalog</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.accrete.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <!-- For Arrow, in Spark's client, and for DuckDB's native library. -->
              <Add-Opens>java.base/java.nio</Add-Opens>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>home</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="home" location="${project.build.directory}/home"/>
                <property name="driver" location="${org.duckdb:duckdb_jdbc:jar}"/>
                <basename property="driver.name" file="${driver}"/>
                <!-- Files are deleted, not overwritten, because a process may be running from them. -->
                <delete failonerror="false">
                  <fileset dir="${home}" includes="bin/* lib/*"/>
                </delete>
                <copy todir="${home}/bin">
                  <fileset dir="src/main/bin"/>
                </copy>
                <chmod file="${home}/bin/accrete" perm="755"/>
                <copy file="${project.build.directory}/${project.build.finalName}.jar" tofile="${home}/lib/accrete.jar"/>
                <copy todir="${home}/lib" flatten="true">
                  <restrict>
                    <path refid="maven.runtime.classpath"/>
                    <name name="*.jar"/>
                    <not>
                      <name name="*duckdb_jdbc*"/>
                    </not>
                  </restrict>
                </copy>
                <!-- The driver unpacks a library that is inside its jar at every start, which takes a second. -->
                <zip destfile="${home}/lib/${driver.name}">
                  <zipfileset src="${driver}" excludes="libduckdb_java.*"/>
                </zip>
                <unzip src="${driver}" dest="${home}/lib">
                  <patternset includes="libduckdb_java.so_${duckdb.natives}"/>
                </unzip>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
