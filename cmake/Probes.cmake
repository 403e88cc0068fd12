clprobe_folder(probes)
clprobe_embed(probes/*.cl src/*.css src/*.js src/*.c.in)
