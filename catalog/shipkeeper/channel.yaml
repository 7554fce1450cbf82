entries:
- name: shipkeeper.v0.1.0
  skipRange: <0.1.0
- name: shipkeeper.v0.2.0
  replaces: shipkeeper.v0.1.0
  skipRange: <0.2.0
name: stable
package: shipkeeper
schema: olm.channel
