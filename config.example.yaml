# Copy to ~/.palapa/config.yaml, and remove the `#` before each key that you change. The values are the defaults.
# `python -m scripts.reference` writes this file and docs/reference/settings.md.

model:
  # base_url: 'http://localhost:11434/v1'   # Any server with OpenAI's chat API. `PALAPA_BASE_URL` overrides it.
  # name: null                              # The setup screen lists what the server has. `PALAPA_MODEL` overrides it.
  # api_key: null                           # Such as `${MY_KEY}`. `PALAPA_API_KEY` overrides it.
  # context_length: 64000                   # Tokens. A server's smaller length wins, with a warning.
  # max_iterations: 90                      # Steps in a turn. After the last, the model is asked to sum up.
  # temperature: 0.2                        # Lower values give steadier answers.
  # top_p: null                             # Sent to the server only if it is set.
  # reasoning_effort: null                  # `none` turns thinking off. On a CPU, thinking takes minutes.
  # help: auto                              # `guided` has code make the calls, and `full` gives the model all tools. `auto` guides one under 12B parameters.
  # timeout: 600                            # Seconds of silence. A CPU can take minutes to read a long prompt.

tools:
  # offline: false                          # Turns off the web tools and MCP servers at public addresses. Probes such as ping ask.
  # disabled: []                            # Tools by name, or a group: `network`, `delegation`, `mcp_SERVER`.
  # allowed_hosts: []                       # May be sent what the model composed, unasked. `web_search` means searches.
  bash:
    # enabled: true                         # False turns the shell off, and skills' scripts too.
    # timeout_seconds: 120                  # For one command.
    # confirmation_timeout_seconds: 60      # No answer in this time denies, for any tool.
    # allow_patterns: []                    # Shell wildcards for commands that run unasked, from cron too.
    # danger_patterns: [rm, sudo, dd, mkfs, chmod -R, truncate, shred, kill -9, curl | sh, wget | sh]  # A program, and words among its arguments, that always ask.
  file:
    # enabled: true                         # False turns it off.
  web_search:
    # enabled: true                         # False turns it off.
  web_fetch:
    # enabled: true                         # False turns it off.
  browser:
    # enabled: true                         # False turns it off.
    # headless: true                        # False shows the browser's window.
    # executable: null                      # By default the Chromium, Chrome or Edge on `PATH`.

network:
  # enabled: true                           # False switches off all device access.
  # inventory_path: ~/.palapa/inventory.yaml  # The list of devices.
  # templates_dir: ~/.palapa/templates      # Your own TextFSM templates.
  # whitelist_extend: {}                    # More commands that only read, by platform.
  # max_connections: 100                    # Devices served at once.
  # read_timeout: 60                        # Seconds for a command. After two timeouts, a device's others are `skipped`.
  # connect_timeout: 10                     # Seconds until the server's first bytes.
  # login_timeout: 30                       # Seconds for each of the handshake, the password and the first prompt.
  # idle_timeout: 120                       # Seconds until an unused connection is closed.
  # max_output_mb: 32                       # Million bytes of one output. More is a `device_error`, with the first MB and no rows.
  # scripts_enabled: false                  # True lets the model run skills' scripts.
  # poll_interval: null                     # Seconds, 5 or more. With it, the dashboard watches from its start.

checks:
  thresholds:
    # recent_minutes: 15                    # How far back the log counts.
    # dhcp_percent: 90                      # Of a pool's addresses.
    # cpu_percent: 85                       # CPU load that is a finding.
    # memory_percent: 90                    # Memory use that is a finding.
    # temperature_celsius: 80               # For sensors with no limit of their own. Once set, it holds for all.
    # reboot_minutes: 60                    # A shorter uptime is a finding.
    # clock_drift_seconds: 120              # From this machine's clock.
    # endpoints_at_once: 3                  # Access points, phones and cameras that one switch loses together.
    # flaps: 4                              # Drops of one link within `recent_minutes`.
    # optic_rx_dbm: -18                     # For a module without thresholds.
    # poe_percent: 90                       # Of the PoE budget.
    # sessions_dropped: 10                  # Subscribers who drop together.
    # sessions_percent: 25                  # Of a router's subscribers.
    # radius_percent: 20                    # Of the requests to a RADIUS server, that time out.
    # capacity_percent: 90                  # Of the connection table, or of a PPP pool.
    # mac_moves: 5                          # Moves between two ports within `recent_minutes`.
    # topology_changes: 5                   # Spanning tree changes within `recent_minutes`.
    # errors_per_minute: 1                  # Growth of a port's errors.
    # utilization_percent: 90               # Of a port's speed, in either direction.
    # weak_signal_dbm: -75                  # A Wi-Fi client's signal under this is weak.
    # weak_clients: 5                       # Wi-Fi clients with a weak signal.
    # weak_percent: 40                      # Of the clients of an access point, or of a controller.
  # accepted: []                            # Rules of `check`, `device`, `subject`, `until`, `reason`.
  # expected: []                            # For `drift`: rules of `devices` and settings' values.
  # notify: []                              # Apprise URLs for `--notify` and routines.
  # hardening: false                        # True always adds the checks of the running config.
  # second_reading_seconds: 3               # The wait before a port's counters are read again.
  # remember_days: 7                        # For links, neighbours, default routes and counters.

memory:
  # db_path: ~/.palapa/sessions.db          # The database of sessions and the audit record. `network.db` is beside it.
  # skills_dir: ~/.palapa/skills            # The folder of your skills.
  # soul_md: ~/.palapa/SOUL.md              # The model's persona.
  # user_model: ~/.palapa/USER.md           # Facts about you.
  # memory_md: ~/.palapa/MEMORY.md          # Facts about the network.
  # user_model_char_limit: 1375             # Characters of `USER.md` in the prompt.
  # memory_char_limit: 2200                 # Characters of `MEMORY.md` in the prompt.

history:
  # snapshots: 100                          # Without a name. One with a name is never dropped.
  # config_versions: 100                    # For each device.
  # days: 730                               # For snapshots without a name, and old configs since last seen.
  # host_days: 90                           # Days to keep MACs, ARP entries, leases and users' sessions.
  # state_days: 400                         # Days to keep the other views, their changes and the series.
  # log_days: 90                            # Days to keep log lines.
  # max_mb: 2000                            # The size of `network.db` past which the oldest history goes.

audit:
  # enabled: true                           # False keeps the audit record off.
  # watch_mb: 500                           # The watcher's commands are kept in the newest this many MB.

mcp_servers:
  # NAME:
    # enabled: true                         # False turns it off.
    # command: null                         # The program of a stdio server.
    # args: []                              # Its arguments.
    # env: {}                               # Added to HOME, LOGNAME, PATH, SHELL, TERM and USER.
    # url: null                             # The address of a streamable HTTP server, in place of `command`.
    # headers: {}                           # Sent with each HTTP request.
    # timeout: 120                          # Seconds for one call.
    # connect_timeout: 30                   # Seconds that the first turn waits for the server.

delegation:
  # max_parallel: 2                         # Children at once, for each call.
  agents:
    # NAME:
      # tools: [network]                    # Tools or groups. `delegation` lets the child delegate too.
      # model: null                         # A name on the same server, or a whole `model` section.
      # alias: null                         # Its name in the trace. The model may use either name.
      # description: ''                     # Tells the main agent what this one is for.
      # exclusive: false                    # Hides these tools from the main agent. Slash commands still work.
      # timeout: 120                        # Seconds for one task, with the time spent waiting for approval.

api:
  # host: 127.0.0.1                         # The address of `palapa serve`. Any but loopback needs a token.
  # port: 8000                              # Its TCP port.
  # token: null                             # Clients send it as `Authorization: Bearer TOKEN`.
  # allowed_hosts: []                       # Names that clients may call the server by, besides its own.
  # max_turns: 4                            # Questions that run at once.

evaluator:
  # enabled: true                           # False turns it off.
  # min_tool_calls: 5                       # A session with fewer is not scored.
  # complexity_threshold: 4                 # The score, from 1 to 5, at which a skill is written.
  # model: null                             # A name, or a whole `model` section. Missing keys come from `model`.
  # review: false                           # True makes each new skill wait as a draft.

# keys: {}                                  # Other keys for the dashboard, by id. A bad entry is only a warning.
