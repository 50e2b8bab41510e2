export const recruitmentRoutes = {};
