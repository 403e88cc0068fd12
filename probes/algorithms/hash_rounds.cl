typedef struct {
  $T words[4];
} $NAME_state;

void $NAME_mix($NAME_state *state, int to, int from, $T turn) {
  state->words[to] += state->words[from];
  state->words[from] = rotate(state->words[from] ^ state->words[to], turn);
}

__kernel void $NAME(__global const $T *keys, __global $T *digests, uint rounds) {
  size_t id = get_global_id(0);
  $NAME_state state = {{keys[id], 0x9e3779b9U, 0x7f4a7c15U, id}};
  for (uint round = 0; round < rounds; round++) {
    $NAME_mix(&state, 0, 1, 7);
    $NAME_mix(&state, 2, 3, 13);
    $NAME_mix(&state, round % 4, (round + 3) % 4, round + 1);
  }
  digests[id] = state.words[0] ^ state.words[1] ^ state.words[2] ^ state.words[3];
}
