export const stewardshipRoutes = {};
