CREATE TABLE rocpd_info_agent(id, type, absolute_index, name, product_name, extdata);
INSERT INTO rocpd_info_agent VALUES (1, 'CPU', 0, 'A processor', '', '{"cu_count": 48}'),
  (2, 'GPU', 1, 'gfx942', 'AMD Instinct MI300X', '{"cu_count": 38}');
CREATE TABLE dispatches_of_one_run(name, agent_abs_index, start, "end", grid_x, grid_y, grid_z,
  workgroup_x, workgroup_y, workgroup_z, lds_size, static_lds_size, scratch_size, vgpr_count,
  accum_vgpr_count, sgpr_count);
INSERT INTO dispatches_of_one_run VALUES
  ('tiled', 1, 1678314002982197, 1678314002983197, 2560, 1, 1, 256, 1, 1, 32768, 0, 0, 8, 0, 16),
  ('tiled', 1, 1678314002992197, 1678314002994197, 2560, 1, 1, 256, 1, 1, 32768, 0, 0, 8, 0, 16);
CREATE VIEW kernels AS SELECT * FROM dispatches_of_one_run;
